//! Fills a parsed template with a page's fields.

use super::functions::{self, as_text, is_true};
use super::syntax::{Control, Keyword, Node, Pipeline, Term};
use super::{Fields, Mistake};
use serde_json::Value as Json;
use std::collections::BTreeMap;

pub(super) fn fill(nodes: &[Node], fields: &Fields) -> Result<String, Mistake> {
    let mut scope = Scope {
        fields,
        variables: BTreeMap::new(),
    };
    scope.write(nodes)
}

#[derive(Clone)]
struct Scope<'a> {
    fields: &'a Fields,
    /// Each `$name`, and inside `range` and `with` also `.`.
    variables: BTreeMap<String, Json>,
}

impl Scope<'_> {
    fn write(&mut self, nodes: &[Node]) -> Result<String, Mistake> {
        let mut written = String::new();
        for node in nodes {
            match node {
                Node::Text(text) => written += text,
                Node::Print(pipeline) => written += &as_text(&self.evaluate(pipeline)?),
                Node::Control(control) => written += &self.control(control)?,
                Node::Assign(name, pipeline) => {
                    let value = self.evaluate(pipeline)?;
                    self.variables.insert(name.clone(), value);
                }
            }
        }
        Ok(written)
    }

    fn control(&self, control: &Control) -> Result<String, Mistake> {
        let subject = self.evaluate(&control.subject)?;
        if !is_true(&subject) {
            return self.clone().write(&control.otherwise);
        }
        let write_for = |element: Json| {
            let mut inner = self.clone();
            inner.variables.insert(".".into(), element);
            inner.write(&control.body)
        };
        match (control.keyword, subject) {
            (Keyword::If, _) => self.clone().write(&control.body),
            (Keyword::With, subject) => write_for(subject),
            (Keyword::Range, Json::Array(elements)) => {
                elements.into_iter().map(write_for).collect()
            }
            (Keyword::Range, _) => Err(Mistake::new(
                control.subject.line,
                "`range` needs a list, such as `.ExampleFiles`",
            )),
        }
    }

    fn evaluate(&self, pipeline: &Pipeline) -> Result<Json, Mistake> {
        let mut piped = None;
        for command in &pipeline.commands {
            piped = Some(self.command(command, piped, pipeline.line)?);
        }
        Ok(piped.unwrap_or_default())
    }

    fn command(&self, terms: &[Term], piped: Option<Json>, line: usize) -> Result<Json, Mistake> {
        match terms {
            [Term::Word(name), given @ ..] if !name.starts_with(['.', '$']) => {
                let arguments = given.iter().map(|term| self.term(term, line));
                let mut arguments = arguments.collect::<Result<Vec<_>, _>>()?;
                arguments.extend(piped);
                functions::call(name, &arguments).map_err(|message| Mistake::new(line, message))
            }
            [only] if piped.is_none() => self.term(only, line),
            _ => Err(Mistake::new(line, "only a function takes arguments")),
        }
    }

    fn term(&self, term: &Term, line: usize) -> Result<Json, Mistake> {
        match term {
            Term::Literal(value) => Ok(value.clone()),
            Term::Group(pipeline) => self.evaluate(pipeline),
            Term::Word(name) => {
                let found = self.look_up(name).cloned();
                found.ok_or_else(|| Mistake::new(line, self.unknown(name)))
            }
        }
    }

    fn look_up(&self, name: &str) -> Option<&Json> {
        let field = name.strip_prefix("$.").or(name.strip_prefix('.'));
        self.variables.get(name).or_else(|| self.fields.get(field?))
    }

    fn unknown(&self, name: &str) -> String {
        let known: Vec<_> = self.fields.keys().map(|it| format!("`.{it}`")).collect();
        format!("there is no `{name}`; this page has {}", known.join(", "))
    }
}

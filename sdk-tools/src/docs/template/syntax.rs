//! Parses the part of Go's template language that tfplugindocs' templates use.

use super::Mistake;
use super::tokens::{Piece, Token, split};
use serde_json::Value as Json;
use std::iter::Peekable;
use std::vec::IntoIter;

pub(super) enum Node {
    Text(String),
    Print(Pipeline),
    /// `$name := …`
    Assign(String, Pipeline),
    Control(Control),
}

pub(super) struct Control {
    pub(super) keyword: Keyword,
    pub(super) subject: Pipeline,
    pub(super) body: Vec<Node>,
    pub(super) otherwise: Vec<Node>,
}

#[derive(Clone, Copy)]
pub(super) enum Keyword {
    If,
    Range,
    With,
}

/// `a | b c`: each command's result is the last argument of the next.
pub(super) struct Pipeline {
    pub(super) line: usize,
    pub(super) commands: Vec<Vec<Term>>,
}

pub(super) enum Term {
    Literal(Json),
    /// `.Name`, `$name`, `.`, or a function's name.
    Word(String),
    Group(Pipeline),
}

type Tokens = Peekable<IntoIter<Token>>;

/// The tokens between `{{` and `}}`.
struct Action {
    line: usize,
    tokens: Tokens,
}

/// What a run of nodes ends at.
enum Ending {
    File,
    End { line: usize },
    Else(Action),
}

pub(super) fn parse(text: &str) -> Result<Vec<Node>, Mistake> {
    let (nodes, ending) = nodes(&mut split(text)?.into_iter())?;
    match ending {
        Ending::File => Ok(nodes),
        Ending::End { line } | Ending::Else(Action { line, .. }) => Err(Mistake::new(
            line,
            "there is no `if`, `range` or `with` for this to continue or end",
        )),
    }
}

fn nodes(pieces: &mut IntoIter<Piece>) -> Result<(Vec<Node>, Ending), Mistake> {
    let mut found = Vec::new();
    while let Some(piece) = pieces.next() {
        let mut action = match piece {
            Piece::Text(text) => {
                found.push(Node::Text(text));
                continue;
            }
            Piece::Action { line, tokens } => Action {
                line,
                tokens: tokens.into_iter().peekable(),
            },
        };
        if action.take("end") {
            action.finish()?;
            return Ok((found, Ending::End { line: action.line }));
        }
        if action.take("else") {
            return Ok((found, Ending::Else(action)));
        }
        found.push(match action.keyword() {
            Some(keyword) => control(keyword, action, pieces)?,
            None => action.statement()?,
        });
    }
    Ok((found, Ending::File))
}

fn control(
    keyword: Keyword,
    mut opening: Action,
    pieces: &mut IntoIter<Piece>,
) -> Result<Node, Mistake> {
    let subject = opening.whole_pipeline()?;
    let (body, ending) = nodes(pieces)?;
    let otherwise = match ending {
        Ending::End { .. } => Vec::new(),
        Ending::Else(action) => else_branch(action, pieces)?,
        Ending::File => return Err(opening.mistake("this has no `{{ end }}`")),
    };
    Ok(Node::Control(Control {
        keyword,
        subject,
        body,
        otherwise,
    }))
}

fn else_branch(mut opening: Action, pieces: &mut IntoIter<Piece>) -> Result<Vec<Node>, Mistake> {
    if let Some(keyword) = opening.keyword() {
        return Ok(vec![control(keyword, opening, pieces)?]);
    }
    opening.finish()?;
    match nodes(pieces)? {
        (body, Ending::End { .. }) => Ok(body),
        _ => Err(opening.mistake("this `else` has no `{{ end }}`")),
    }
}

impl Action {
    fn mistake(&self, message: impl Into<String>) -> Mistake {
        Mistake::new(self.line, message)
    }

    /// Passes over the next token, if it is this word or mark.
    fn take(&mut self, expected: &str) -> bool {
        let is_expected =
            |token: &Token| matches!(token, Token::Word(it) | Token::Mark(it) if it == expected);
        self.tokens.next_if(is_expected).is_some()
    }

    fn keyword(&mut self) -> Option<Keyword> {
        if self.take("if") {
            Some(Keyword::If)
        } else if self.take("range") {
            Some(Keyword::Range)
        } else {
            self.take("with").then_some(Keyword::With)
        }
    }

    fn finish(&mut self) -> Result<(), Mistake> {
        match self.tokens.next() {
            None => Ok(()),
            Some(token) => Err(self.mistake(format!("expected `}}}}`, not `{token}`"))),
        }
    }

    fn statement(mut self) -> Result<Node, Mistake> {
        let mut ahead = self.tokens.clone();
        if let (Some(Token::Word(name)), Some(Token::Mark(mark))) = (ahead.next(), ahead.next())
            && name.starts_with('$')
            && mark == ":="
        {
            self.tokens = ahead;
            return Ok(Node::Assign(name, self.whole_pipeline()?));
        }
        Ok(Node::Print(self.whole_pipeline()?))
    }

    fn whole_pipeline(&mut self) -> Result<Pipeline, Mistake> {
        let pipeline = self.pipeline()?;
        self.finish()?;
        Ok(pipeline)
    }

    fn pipeline(&mut self) -> Result<Pipeline, Mistake> {
        let mut commands = vec![self.command()?];
        while self.take("|") {
            commands.push(self.command()?);
        }
        Ok(Pipeline {
            line: self.line,
            commands,
        })
    }

    /// Never empty.
    fn command(&mut self) -> Result<Vec<Term>, Mistake> {
        let mut terms = Vec::new();
        while let Some(term) = self.term()? {
            terms.push(term);
        }
        if terms.is_empty() {
            return Err(self.mistake("expected a value, such as `.Name`"));
        }
        Ok(terms)
    }

    fn term(&mut self) -> Result<Option<Term>, Mistake> {
        if self.take("(") {
            let inside = self.pipeline()?;
            if !self.take(")") {
                return Err(self.mistake("a `(` is not closed"));
            }
            return Ok(Some(Term::Group(inside)));
        }
        Ok(
            match self.tokens.next_if(|it| !matches!(it, Token::Mark(_))) {
                Some(Token::Literal(value)) => Some(Term::Literal(value)),
                Some(Token::Word(word)) => Some(Term::Word(word)),
                Some(Token::Mark(_)) | None => None,
            },
        )
    }
}

//! Splits a template into text and actions, and each action into tokens.

use super::Mistake;
use regex_lite::Regex;
use serde_json::Value as Json;
use std::fmt;
use std::sync::LazyLock;

const HOW_TO_ESCAPE: &str = "for braces as text, write `{{ \"{{\" }}`";

pub(super) enum Piece {
    Text(String),
    Action { line: usize, tokens: Vec<Token> },
}

#[derive(Clone)]
pub(super) enum Token {
    Literal(Json),
    Word(String),
    /// `(`, `)`, `|` or `:=`
    Mark(String),
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Literal(value) => value.fmt(f),
            Self::Word(text) | Self::Mark(text) => f.write_str(text),
        }
    }
}

/// Drops comments, and the space that `{{- ` and ` -}}` trim.
pub(super) fn split(template: &str) -> Result<Vec<Piece>, Mistake> {
    let mut pieces = Vec::new();
    let mut rest = template;
    let mut line = 1;
    while let Some((text, mut inside)) = rest.split_once("{{") {
        line += text.matches('\n').count();
        let trimmed = inside
            .strip_prefix('-')
            .filter(|it| it.starts_with(char::is_whitespace));
        pieces.push(Piece::Text(match trimmed {
            Some(_) => text.trim_end().into(),
            None => text.into(),
        }));
        inside = trimmed.unwrap_or(inside);
        rest = inside;
        let tokens = action(&mut rest).map_err(|message| Mistake::new(line, message))?;
        if let Some(tokens) = tokens {
            pieces.push(Piece::Action { line, tokens });
        }
        line += inside[..inside.len() - rest.len()].matches('\n').count();
    }
    pieces.push(Piece::Text(rest.into()));
    Ok(pieces)
}

/// Takes an action off the start of `rest`, up to and with its `}}`. `None` for a comment.
fn action(rest: &mut &str) -> Result<Option<Vec<Token>>, String> {
    if let Some(comment) = rest.trim_start().strip_prefix("/*") {
        let (_, after) = comment.split_once("*/").ok_or("this comment has no `*/`")?;
        *rest = after_closing(after).ok_or("expected `}}` after the comment")?;
        return Ok(None);
    }
    let mut tokens = Vec::new();
    loop {
        if let Some(after) = after_closing(rest) {
            *rest = after;
            return Ok(Some(tokens));
        }
        tokens.push(token(rest)?);
    }
}

fn after_closing(text: &str) -> Option<&str> {
    let text = text.trim_start();
    let trimmed = text.strip_prefix("-}}").map(str::trim_start);
    trimmed.or(text.strip_prefix("}}"))
}

fn token(rest: &mut &str) -> Result<Token, String> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"^(?:"(?:[^"\\\n]|\\.)*"|`[^`]*`|[()|]|:=|[$.\w]+)"#;
        Regex::new(pattern).expect("the pattern is valid")
    });
    let text = rest.trim_start();
    let Some(found) = TOKEN.find(text) else {
        return Err(match text.chars().next() {
            Some('"' | '`') => "this string is not closed".into(),
            Some(letter) => format!("expected `}}}}`, not `{letter}`; {HOW_TO_ESCAPE}"),
            None => format!("this `{{{{` is not closed; {HOW_TO_ESCAPE}"),
        });
    };
    *rest = &text[found.end()..];
    let found = found.as_str();
    if found.starts_with('`') {
        return Ok(Token::Literal(found.trim_matches('`').into()));
    }
    if matches!(found, "(" | ")" | "|" | ":=") {
        return Ok(Token::Mark(found.into()));
    }
    // Go's strings, numbers and booleans are written as JSON's are.
    match serde_json::from_str(found) {
        Ok(value) => Ok(Token::Literal(value)),
        Err(_) if found.starts_with('"') => Err(format!("{found} has an unknown escape")),
        Err(_) => Ok(Token::Word(found.into())),
    }
}

//! Writes [configurations](tfsdk_model::written) as HCL, laid out as `terraform fmt` would.

use hcl_edit::expr::{
    Array, Expression, Object as HclObject, ObjectKey, ObjectValue, ObjectValueTerminator,
};
use hcl_edit::structure::{Attribute, Block, Body, Structure};
use hcl_edit::template::StringTemplate;
use hcl_edit::{Decorate, Decorated, Ident};
use tfsdk_model::written::{as_expression, children};
use tfsdk_model::{Field, Json, Object, Protocol, Type};

/// A block, such as `resource "acme_record" "www" { … }`.
pub fn block(
    keyword: &str,
    labels: &[&str],
    body: impl IntoIterator<Item = Structure>,
) -> Structure {
    let mut block = Block::new(Ident::new_sanitized(keyword));
    block.labels.extend(
        labels
            .iter()
            .map(|it| Decorated::new(it.to_string()).into()),
    );
    block.body.extend(body);
    block.into()
}

/// `name = value`, for a value that has no schema.
pub fn attribute(name: &str, value: &Json) -> Structure {
    Attribute::new(Ident::new_sanitized(name), untyped(value)).into()
}

/// The arguments of `object` that `config` has, with the blocks last.
pub fn arguments(object: &Object, config: &Json) -> Vec<Structure> {
    let mut all = Vec::from_iter(
        object
            .fields
            .iter()
            .flat_map(|it| member(it, &config[&it.name], Protocol::V6)),
    );
    all.sort_by_key(|it| (it.is_block(), is_tall(it)));
    all
}

/// An attribute, or all the blocks of one type. There is nothing for null.
pub fn member(field: &Field, written: &Json, protocol: Protocol) -> Vec<Structure> {
    let body = |object: &Object, body: &Json| {
        Vec::from_iter(
            object
                .fields
                .iter()
                .flat_map(|it| member(it, &body[&it.name], protocol)),
        )
    };
    match (
        field.ty.nested().filter(|_| field.tf.block),
        &field.ty,
        written,
    ) {
        (.., Json::Null) => Vec::new(),
        (None, ..) => {
            let may_omit = field.described_object().is_some() && protocol == Protocol::V6;
            vec![
                Attribute::new(
                    Ident::new_sanitized(&field.name),
                    typed(&field.ty, written, may_omit),
                )
                .into(),
            ]
        }
        // The source of `dynamic` blocks.
        _ if as_expression(written).is_some() => as_expression(written)
            .and_then(|it| it.parse::<Body>().ok())
            .into_iter()
            .flatten()
            .collect(),
        (Some(object), Type::Map(_), Json::Object(entries)) => entries
            .iter()
            .map(|(label, it)| block(&field.name, &[label], body(object, it)))
            .collect(),
        (Some(object), _, Json::Array(_)) => children(written)
            .iter()
            .map(|it| block(&field.name, &[], body(object, it)))
            .collect(),
        (Some(object), ..) => vec![block(&field.name, &[], body(object, written))],
    }
}

/// The text of a file that has these, each on lines of its own.
pub fn text(structures: impl IntoIterator<Item = Structure>) -> String {
    let mut body = Body::from_iter(structures);
    lay_out_body(&mut body, "");
    body.to_string()
}

/// A value on one line.
pub fn literal(value: &Json) -> String {
    untyped(value).to_string()
}

/// With each string that has a template, such as `"${acme_zone.a.id}"`, as that expression. A map with such a key
/// becomes one as a whole.
pub fn with_templates(value: &Json) -> Json {
    match value {
        Json::String(text) if text.contains("${") => {
            let alone = text
                .strip_prefix("${")
                .and_then(|it| it.strip_suffix('}'))
                .filter(|it| !it.contains("${"));
            tfsdk_model::written::expression(alone.unwrap_or(&literal(value).replace("$${", "${")))
        }
        Json::Object(entries) if entries.keys().any(|it| it.contains("${")) => {
            tfsdk_model::written::expression(&literal(value).replace("$${", "${"))
        }
        Json::Array(items) => items.iter().map(with_templates).collect(),
        Json::Object(entries) => entries
            .iter()
            .map(|(key, it)| (key, with_templates(it)))
            .collect(),
        _ => value.clone(),
    }
}

/// Only in a nested attribute may an object leave out what is null.
fn typed(ty: &Type, written: &Json, may_omit: bool) -> Expression {
    match (ty.non_null(), written) {
        _ if as_expression(written).is_some() => untyped(written),
        (Type::Object(object), Json::Object(_)) => {
            let fields = object
                .fields
                .iter()
                .filter(|it| !may_omit || !written[&it.name].is_null());
            object_of(fields.map(|it| {
                (
                    &it.name,
                    typed(
                        &it.ty,
                        &written[&it.name],
                        may_omit && it.described_object().is_some(),
                    ),
                )
            }))
        }
        (Type::List(element) | Type::Set(element), Json::Array(items)) => {
            array_of(items.iter().map(|it| typed(element, it, may_omit)))
        }
        (Type::Tuple(elements), Json::Array(items)) => array_of(
            elements
                .iter()
                .zip(items)
                .map(|(ty, it)| typed(ty, it, may_omit)),
        ),
        (Type::Map(element), Json::Object(entries)) => object_of(
            entries
                .iter()
                .map(|(key, it)| (key, typed(element, it, may_omit))),
        ),
        _ => untyped(written),
    }
}

fn untyped(written: &Json) -> Expression {
    match (as_expression(written), written) {
        // A heredoc's last line has nothing after it.
        (Some(source), _) => parsed(source),
        (_, Json::String(text)) => quoted(text),
        (_, Json::Array(items)) => array_of(items.iter().map(untyped)),
        (_, Json::Object(entries)) => object_of(entries.iter().map(|(key, it)| (key, untyped(it)))),
        (_, scalar) => parsed(&scalar.to_string()),
    }
}

/// `hcl-edit` overlooks a `${` or `%{` that follows a `$` or `%`, so each starts a piece of its own.
fn quoted(text: &str) -> Expression {
    let starts = text.match_indices(['$', '%']).map(|(start, _)| start);
    let cuts = Vec::from_iter([0].into_iter().chain(starts).chain([text.len()]));
    let pieces = cuts.windows(2).map(|it| &text[it[0]..it[1]]);
    StringTemplate::from_iter(pieces).into()
}

/// What is no expression stays text.
fn parsed(source: &str) -> Expression {
    let body = format!("it = {source}\n").parse::<Body>().ok();
    let Some(mut value) = body.and_then(|it| Some(it.get_attribute("it")?.value.clone())) else {
        return quoted(source);
    };
    value.decor_mut().clear();
    if matches!(value, Expression::HeredocTemplate(_)) {
        // Its last line must have nothing after it.
        value.decor_mut().set_suffix("\n");
    }
    value
}

fn array_of(items: impl Iterator<Item = Expression>) -> Expression {
    Array::from_iter(items).into()
}

fn object_of<'a>(entries: impl Iterator<Item = (&'a String, Expression)>) -> Expression {
    let key_of = |key: &String| match Ident::try_new(key) {
        // These would start an expression.
        Ok(ident) if !matches!(&**key, "for" | "null" | "true" | "false") => ObjectKey::from(ident),
        _ => ObjectKey::from(quoted(key)),
    };
    HclObject::from_iter(entries.map(|(key, it)| (key_of(key), ObjectValue::from(it)))).into()
}

fn is_tall(structure: &Structure) -> bool {
    structure
        .as_attribute()
        .is_none_or(|it| has_lines(&it.value))
}

fn has_lines(value: &Expression) -> bool {
    match value {
        Expression::Object(object) => !object.is_empty(),
        Expression::Array(items) => items.iter().any(has_lines),
        _ => false,
    }
}

/// The `=` of neighbours that take one line each stand in one column.
fn paddings(keys: &[(usize, bool)]) -> Vec<String> {
    let runs = keys.chunk_by(|(_, is_tall), (_, next_is_tall)| !is_tall && !next_is_tall);
    let pad = |run: &[(usize, bool)]| {
        let widest = run
            .iter()
            .map(|(width, _)| *width)
            .max()
            .unwrap_or_default();
        Vec::from_iter(run.iter().map(|(width, _)| " ".repeat(widest - width + 1)))
    };
    runs.flat_map(pad).collect()
}

fn lay_out_body(body: &mut Body, indent: &str) {
    let keys = Vec::from_iter(
        body.iter()
            .map(|it| (it.as_attribute().map_or(0, |it| it.key.len()), is_tall(it))),
    );
    for (mut structure, padding) in body.iter_mut().zip(paddings(&keys)) {
        structure.decor_mut().set_prefix(indent.to_owned());
        if let Some(mut attribute) = structure.as_attribute_mut() {
            attribute.key_decor_mut().set_suffix(padding);
            lay_out_value(attribute.value_mut(), indent);
        } else if let Some(block) = structure.as_block_mut() {
            lay_out_body(&mut block.body, &format!("{indent}  "));
            let is_empty = block.body.is_empty();
            block.body.set_prefer_oneline(is_empty);
            block.body.decor_mut().set_suffix(if is_empty {
                String::new()
            } else {
                indent.to_owned()
            });
        }
    }
}

fn lay_out_value(value: &mut Expression, indent: &str) {
    match value {
        Expression::Array(items) => items.iter_mut().for_each(|it| lay_out_value(it, indent)),
        Expression::Object(object) if !object.is_empty() => {
            let width = |key: &ObjectKey| {
                key.as_ident().map_or_else(
                    || key.as_expr().map_or(0, |it| it.to_string().len()),
                    |it| it.len(),
                )
            };
            let keys = Vec::from_iter(
                object
                    .iter()
                    .map(|(key, it)| (width(key), has_lines(it.expr()))),
            );
            let inner = format!("{indent}  ");
            for ((mut key, value), padding) in object.iter_mut().zip(paddings(&keys)) {
                key.decor_mut().set_prefix(format!("\n{inner}"));
                key.decor_mut().set_suffix(padding);
                value.set_terminator(ObjectValueTerminator::None);
                lay_out_value(value.expr_mut(), &inner);
                if value.expr().decor().suffix().is_none() {
                    value.expr_mut().decor_mut().set_suffix("");
                }
            }
            object.set_trailing(format!("\n{indent}"));
        }
        _ => {}
    }
}

#[test]
fn text_stays_text_and_is_laid_out() {
    use serde_json::json;
    let values = json!({"a": "${x} \"\u{8}", "for": [1, 2.5], "long key": {"b": null}, "r": tfsdk_model::written::expression("a.b[0]")});
    let inner = [
        attribute("a", &json!(true)),
        attribute("name", &json!("%{ x } $%{ y } $${z}")),
        attribute("map", &values),
        block("none", &[], []),
    ];
    let expected = r#"resource "t" "n" {
  a    = true
  name = "%%{ x } $%%{ y } $$${z}"
  map = {
    a     = "$${x} \"\u0008"
    "for" = [1, 2.5]
    "long key" = {
      b = null
    }
    r = a.b[0]
  }
  none {}
}
"#;
    assert_eq!(text([block("resource", &["t", "n"], inner)]), expected);
}

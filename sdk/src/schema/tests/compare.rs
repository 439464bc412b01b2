use super::samples::{LIKENESSES, Sampler, caseless, keyed, object, rule};
use crate::schema::digest::Spelling;
use crate::schema::{Likeness, ObjectSchema, Shape};
use crate::value::Value;

/// Strictly, leniently, and by arguments.
fn verdicts(shape: &Shape, a: &Value, b: &Value) -> [bool; 3] {
    LIKENESSES.map(|likeness| likeness.holds(shape, a, b))
}

fn texts(texts: &[&str]) -> Vec<Value> {
    texts.iter().map(|text| Value::from(*text)).collect()
}

#[test]
fn the_providers_unknown_matches_anything_and_the_hosts_nothing() {
    let shape = Shape::string();
    let hosts = Value::host_unknown(&[]);
    for other in ["a".into(), Value::Null, hosts.clone()] {
        assert_eq!(verdicts(&shape, &Value::UNKNOWN, &other), [true; 3]);
        assert_eq!(verdicts(&shape, &hosts, &other), [false; 3]);
    }
}

#[test]
fn null_matches_an_empty_collection_unless_strict() {
    let list = Shape::list(Shape::string());
    let beside_null = |shape, value| verdicts(shape, &Value::Null, &value);
    assert_eq!(beside_null(&list, Value::List(vec![])), [false, true, true]);
    assert_eq!(beside_null(&list, Value::List(texts(&["a"]))), [false; 3]);
    assert_eq!(beside_null(&Shape::string(), "".into()), [false; 3]);
}

#[test]
fn text_is_compared_in_normal_form_and_by_its_types_equality() {
    let plain = Shape::string();
    let (composed, decomposed) = ("\u{e9}".into(), "e\u{301}".into());
    assert_eq!(verdicts(&plain, &composed, &decomposed), [true; 3]);
    assert_eq!(verdicts(&plain, &"a".into(), &"A".into()), [false; 3]);
    assert_eq!(verdicts(&caseless(), &"a".into(), &"A".into()), [true; 3]);
    assert_eq!(verdicts(&caseless(), &"a".into(), &"b".into()), [false; 3]);
}

#[test]
fn order_counts_in_a_list_but_not_in_a_set() {
    let (list, set) = (Shape::list(caseless()), Shape::set(caseless()));
    for (other, as_lists, as_sets) in [
        (&["A", "b"][..], true, true),
        (&["B", "a"], false, true),
        (&["a", "A"], false, false),
        (&["a", "b", "c"], false, false),
    ] {
        let lists = [texts(&["a", "b"]), texts(other)].map(Value::List);
        let sets = [texts(&["a", "b"]), texts(other)].map(Value::Set);
        assert_eq!(verdicts(&list, &lists[0], &lists[1]), [as_lists; 3]);
        assert_eq!(verdicts(&set, &sets[0], &sets[1]), [as_sets; 3]);
    }
}

#[test]
fn write_only_attributes_never_count_and_computed_ones_are_no_arguments() {
    let mut login = ObjectSchema::new("Login");
    login.attribute("name", Shape::string());
    login.attribute("id", Shape::string().computed());
    login.attribute("password", Shape::string().write_only());
    let shape = Shape::object(login);
    let base = object(["name", "id", "password"].map(|name| (name, "a".into())));
    let after_changing = |name| {
        let mut changed = base.clone();
        changed.put(name, "b".into());
        verdicts(&shape, &base, &changed)
    };
    assert_eq!(after_changing("name"), [false; 3]);
    assert_eq!(after_changing("id"), [false, false, true]);
    assert_eq!(after_changing("password"), [true; 3]);
}

fn ignoring_case() -> Shape {
    let mut holder = ObjectSchema::new("Holder");
    let ignored = serde_json::from_str(r#"{"case": true}"#).unwrap();
    holder
        .attribute("name", Shape::string())
        .ignore(ignored)
        .shape()
        .clone()
}

fn shapes() -> [Shape; 7] {
    [
        caseless(),
        ignoring_case(),
        Shape::list(Shape::string()).nullable(),
        Shape::set(caseless()).nullable(),
        Shape::map(Shape::set(Shape::string()).nullable()),
        Shape::set(rule(Shape::string())),
        Shape::list(keyed(caseless())),
    ]
}

fn for_random_pairs(shape: &Shape, mut check: impl FnMut(&Value, &Value)) {
    for seed in 0..2000 {
        let mut sampler = Sampler::new(seed);
        sampler.unset_percent = 30;
        check(&sampler.value(shape), &sampler.value(shape));
    }
}

#[test]
fn likeness_is_reflexive_and_symmetric_and_each_is_looser_than_the_last() {
    for shape in shapes() {
        for_random_pairs(&shape, |a, b| {
            let found = verdicts(&shape, a, b);
            assert_eq!(verdicts(&shape, a, a), [true; 3], "{a:?}");
            assert_eq!(verdicts(&shape, b, a), found, "{a:?}\n{b:?}");
            assert!(found.is_sorted(), "{found:?}\n{a:?}\n{b:?}");
        });
    }
}

#[test]
fn alike_values_share_a_digest() {
    for shape in shapes() {
        let spellings: &[_] = match shape.any(&|it| it.equality.is_some()) {
            true => &[Spelling::Ignored],
            false => &[Spelling::Ignored, Spelling::Counts],
        };
        let mut alike_but_unequal = 0;
        for_random_pairs(&shape, |a, b| {
            if !Likeness::Arguments.holds(&shape, a, b) {
                return;
            }
            alike_but_unequal += usize::from(a != b);
            for &spelling in spellings {
                let digest = |value| shape.digest(value, spelling);
                assert_eq!(digest(a), digest(b), "{a:?}\n{b:?}");
            }
        });
        assert!(alike_but_unequal > 0, "the samples prove nothing");
    }
}

#[test]
fn a_digest_tells_values_apart() {
    let shape = Shape::list(caseless());
    let digest = |items| shape.digest(&Value::List(texts(items)), Spelling::Counts);
    assert_ne!(digest(&["a", "b"]), digest(&["b", "a"]));
    assert_ne!(digest(&["a"]), digest(&["A"]));
    let by_meaning = |text: &str| ignoring_case().digest(&text.into(), Spelling::Ignored);
    assert_ne!(by_meaning("a"), by_meaning("b"));
}

#[test]
fn positions_are_those_that_a_search_finds() {
    for (shape, seed) in (0..200).flat_map(|seed| shapes().map(|shape| (shape, seed))) {
        let mut sampler = Sampler::new(seed);
        let [values, mut others] = [(); 2].map(|()| sampler.values(&shape, 5));
        others.extend((seed % 2 == 0).then_some(Value::UNKNOWN));
        let search = |it| others.iter().position(|other| shape.means_same(it, other));
        assert_eq!(
            shape.positions_in(&values, &others),
            Vec::from_iter(values.iter().map(search))
        );
    }
}

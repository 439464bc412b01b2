//! Compile errors, one file for each topic. After changing a message, run with
//! `TRYBUILD=overwrite`.

#[test]
fn mistakes_are_explained_at_the_authors_token() {
    trybuild::TestCases::new().compile_fail("ui/*.rs");
}

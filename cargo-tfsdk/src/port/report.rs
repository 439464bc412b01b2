//! What the binary has told, and where the structs still plan otherwise.

use super::asking::AllAnswers;

pub(super) fn text(all: &AllAnswers) -> String {
    let (mut text, mut alike, mut edits) = (String::new(), 0, 0);
    for (name, answers) in all {
        match answers {
            Ok(answers) => {
                let own = answers.edits - answers.differences.len();
                (alike, edits) = (alike + own, edits + answers.edits);
                text += &format!(
                    "{name}: {own} of {} edits are planned as in Go\n",
                    answers.edits
                );
                text.extend(answers.differences.iter().map(|it| format!("  {it}\n")));
            }
            Err(cause) => {
                text += &format!("{name}: written from its schema alone, since {cause}\n")
            }
        }
    }
    if all.values().any(Result::is_err) {
        text += "Until you add their defaults, validators and `replace`, types from a schema alone plan wrongly. One that needs a client can be asked with `--provider-block`.\n";
    }
    if edits > 0 {
        text += &format!(
            "Planned as in Go: {alike} of {edits} edits. Each of the others is a TODO in its type's file.\n"
        );
    }
    text
}

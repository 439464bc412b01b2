//! What is proven, where the description is wrong, and what is left to ask.

use super::study::Finding;
use crate::openapi::resource::Resource;
use std::collections::BTreeMap;

/// `resources` are as the description and the mapping alone have them.
pub(super) fn text(
    resources: &[Resource],
    findings: &BTreeMap<String, Finding>,
    left: &[String],
) -> String {
    let (mut proven, mut wrong, mut questions) = (Vec::new(), Vec::new(), Vec::new());
    let (mut tested, mut all) = (0, 0);
    for resource in resources {
        let finding = findings.get(&resource.name).cloned().unwrap_or_default();
        let arguments = super::json::arguments(&resource.object);
        let own = arguments
            .iter()
            .filter(|it| finding.is_proven && finding.tested.contains(*it))
            .count();
        (tested, all) = (tested + own, all + arguments.len());
        proven.extend(finding.is_proven.then(|| {
            format!(
                "{}: {own} of {} arguments",
                resource.type_name,
                arguments.len()
            )
        }));
        wrong.extend(
            finding
                .facts
                .corrections()
                .iter()
                .map(|it| format!("{}: {it}", resource.type_name)),
        );
        let asked = finding.questions.iter();
        questions.extend(asked.map(|it| {
            format!(
                "{}: {}\n      [resources.{}] {}",
                resource.type_name, it.problem, resource.name, it.line
            )
        }));
    }
    let count = format!(
        "Proven: {} of {} resources, and {tested} of {all} arguments.\n",
        proven.len(),
        resources.len()
    );
    let sections = [
        ("Proven", &proven[..]),
        ("The description is wrong or silent", &wrong),
        ("Questions, each with a line for mapping.toml", &questions),
        ("Could not be removed; the next run tries again", left),
    ];
    let section = |(heading, lines): &(&str, &[String])| {
        format!(
            "{heading}:\n{}\n",
            String::from_iter(lines.iter().map(|it| format!("  {it}\n")))
        )
    };
    String::from_iter(sections.iter().filter(|it| !it.1.is_empty()).map(section)) + &count
}

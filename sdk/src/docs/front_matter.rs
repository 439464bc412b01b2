//! The YAML at the top of a page.

use super::files::{MARKER, TEMPLATE_MARKER};
use super::markdown::{summary, without_html, yaml_string};

const FENCE: &str = "---";
const SUBCATEGORY: &str = "subcategory:";

pub(super) struct FrontMatter {
    pub(super) title: String,
    pub(super) subcategory: String,
    pub(super) description: String,
}

impl FrontMatter {
    pub(super) fn above_generated(&self, body: &str) -> String {
        let marker =
            format!("{MARKER} from the provider's doc comments and examples. Do not edit.");
        self.above(&marker, body)
    }

    /// A template may bring its own front matter, which then gets only what it lacks.
    pub(super) fn above_templated(&self, text: &str) -> String {
        let text = text.trim_start_matches('\n').trim_end();
        let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
        let Some(end) = closing_fence(&lines) else {
            return self.above(TEMPLATE_MARKER, text);
        };
        let rest = lines.split_off(end);
        lines[0] = format!("{FENCE}\n{TEMPLATE_MARKER}");
        if !self.subcategory.is_empty() {
            lines.retain(|line| !is_blank_subcategory(line));
            if !lines.iter().any(|line| line.starts_with(SUBCATEGORY)) {
                lines.push(self.subcategory_line());
            }
        }
        lines.extend(rest);
        lines.join("\n") + "\n"
    }

    fn above(&self, marker: &str, body: &str) -> String {
        let title = yaml_string(&self.title);
        let subcategory = self.subcategory_line();
        let summary = yaml_string(&without_html(&summary(&self.description)));
        format!(
            "{FENCE}\n{marker}\npage_title: {title}\n{subcategory}\ndescription: {summary}\n{FENCE}\n\n{body}\n"
        )
    }

    fn subcategory_line(&self) -> String {
        format!("{SUBCATEGORY} {}", yaml_string(&self.subcategory))
    }
}

/// The index of the line that ends the front matter, if there is any.
fn closing_fence(lines: &[String]) -> Option<usize> {
    let is_fence = |line: &String| line.trim_end() == FENCE;
    let (first, rest) = lines.split_first()?;
    let index = rest.iter().position(is_fence)?;
    is_fence(first).then_some(index + 1)
}

fn is_blank_subcategory(line: &str) -> bool {
    let value = line.strip_prefix(SUBCATEGORY);
    value.is_some_and(|value| matches!(value.trim(), "" | "\"\"" | "''"))
}

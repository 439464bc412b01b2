//! Follows `docs/tutorial.md` as a reader would.
//!
//! | Block | Is |
//! |---|---|
//! | `sh` | Run, line by line |
//! | `console` | Run where a line starts with `$`. The other lines must be in the output |
//! | After "write `FILE`:" | The whole file |
//! | After "add to `FILE`:" | Appended to it |
//! | After "change `FILE`:" | A diff of it |
//! | After "in `FILE`:" | An excerpt of it |
//!
//! In an output or a diff, a line of `...` stands for what is left out.

use crate::{Project, succeed, target};
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use tfsdk_tests::host::Host;
use tfsdk_tests::{assert_contains, checkout};

const GAP: &str = "...\n";
/// How the page shows the service's address, which differs in each run.
const ADDRESS: &str = "http://127.0.0.1:PORT";

#[test]
fn each_step_runs_and_the_last_leaves_the_example() {
    let page = fs::read_to_string(checkout().join("docs/tutorial.md")).unwrap();
    let mut reader = Reader::new();
    for step in page.split("\n## ").skip(1) {
        let title = step.lines().next().unwrap();
        println!("Step {title}");
        let blocks = blocks(step);
        let last = blocks.last().map(|block| block.language);
        assert_eq!(last, Some("console"), "{title} must end with an output");
        for block in blocks {
            reader.follow(&block);
        }
    }
    for folder in ["src", "tests", "docs"] {
        let example = checkout().join("examples/tutorial").join(folder);
        assert_same_files(&example, &reader.project.path(folder));
    }
}

struct Block<'a> {
    /// The prose since the block before.
    introduction: &'a str,
    language: &'a str,
    text: &'a str,
}

fn blocks(step: &str) -> Vec<Block<'_>> {
    let parts: Vec<_> = step.split("```").collect();
    let mut blocks = Vec::new();
    for pair in parts.chunks_exact(2) {
        let (language, text) = pair[1].split_once('\n').unwrap();
        blocks.push(Block {
            introduction: pair[0].trim(),
            language,
            text,
        });
    }
    blocks
}

struct Reader {
    project: Project,
    exported: Vec<(String, String)>,
    service: Option<Service>,
}

impl Reader {
    fn new() -> Self {
        Self {
            project: Project::new(),
            exported: Vec::new(),
            service: None,
        }
    }

    fn follow(&mut self, block: &Block) {
        match block.language {
            "sh" => {
                for command in block.text.lines() {
                    self.run(command);
                }
            }
            "console" => self.follow_console(block.text),
            _ => self.follow_file(block),
        }
    }

    fn follow_console(&mut self, text: &str) {
        for entry in text.split("$ ").skip(1) {
            let (command, shown) = entry.split_once('\n').unwrap();
            let printed = self.run(command);
            for part in shown.split(GAP) {
                assert_contains(&printed, part.trim_end());
            }
        }
    }

    fn follow_file(&self, block: &Block) {
        let Block {
            introduction, text, ..
        } = *block;
        let (sentence, file) = introduction
            .strip_suffix("`:")
            .and_then(|it| it.rsplit_once('`'))
            .unwrap_or_else(|| panic!("no file is named before:\n{text}"));
        let sentence = sentence.to_lowercase();
        let words: Vec<_> = sentence.split_whitespace().collect();
        let project = &self.project;
        match words[..] {
            [.., "write"] => project.write(file, text),
            [.., "add", "to"] => project.write(file, &format!("{}\n{text}", project.read(file))),
            [.., "change"] => {
                for hunk in text.split(GAP) {
                    project.edit(file, &side(hunk, '-'), &side(hunk, '+'));
                }
            }
            [.., "in"] => assert_contains(project.read(file), text),
            _ => panic!("cannot tell what to do with {file} from: {introduction}"),
        }
    }

    /// All that the command printed.
    fn run(&mut self, line: &str) -> String {
        let command = line.split(" #").next().unwrap();
        let words: Vec<_> = command.split_whitespace().collect();
        match words[..] {
            // Cargo has built the command already, and `Project` chooses the folders.
            ["TFSDK=$PWD"] | ["cargo", "install", ..] | ["cd", _] => String::new(),
            ["cargo", "tfsdk", ref arguments @ ..] => self.project.generate(arguments),
            ["cargo", "add", ..] => self.add_dependency(command),
            ["cargo", "run", "--bin", program] => self.start_service(program),
            ["cargo", "run", "--", ref arguments @ ..] => self.run_provider(arguments),
            ["export", ref settings @ ..] => self.export(settings),
            _ => self.shell(command),
        }
    }

    fn shell(&self, command: &str) -> String {
        let mut shell = Command::new("sh");
        shell.args(["-c", command]).env("TFSDK", checkout());
        shell.env("NO_PROXY", "127.0.0.1");
        self.project.in_our_target(&mut shell);
        succeed(shell.current_dir(self.project.path("")))
    }

    /// Cargo has pruned the crate's lock file. Only the workspace's versions are sure to be downloaded.
    fn add_dependency(&self, command: &str) -> String {
        let lock = checkout().join("Cargo.lock");
        fs::copy(lock, self.project.path("Cargo.lock")).unwrap();
        self.shell(command)
    }

    /// Not by `cargo run`, which would compile tfsdk once more, without its `test` feature.
    fn build(&self) -> PathBuf {
        self.project.build("gate")
    }

    fn run_provider(&self, arguments: &[&str]) -> String {
        let mut provider = Command::new(self.build());
        match arguments {
            ["run", rest @ ..] => provider
                .args(["run", "--cli"])
                .arg(Host::TERRAFORM.cli())
                .args(rest),
            _ => provider.args(arguments),
        };
        provider
            .current_dir(self.project.path(""))
            .envs(self.exported.clone())
            .env("CHECKPOINT_DISABLE", "1")
            .env("NO_PROXY", "127.0.0.1")
            .env("TF_CLI_ARGS", "-no-color")
            .env("TF_CLI_CONFIG_FILE", self.project.input("empty.tfrc", ""));
        succeed(&mut provider)
    }

    fn start_service(&mut self, program: &str) -> String {
        self.build();
        let service = self.service.insert(Service::start(program));
        let (host, _port) = service.address.rsplit_once(':').unwrap();
        format!("{host}:PORT")
    }

    fn export(&mut self, settings: &[&str]) -> String {
        let service = self.service.as_ref().expect("the service is started first");
        for setting in settings {
            let (name, value) = setting.split_once('=').unwrap();
            let value = value.replace(ADDRESS, &service.address);
            self.exported.push((name.to_owned(), value));
        }
        String::new()
    }
}

struct Service {
    process: Child,
    address: String,
}

impl Service {
    fn start(program: &str) -> Self {
        let mut command = Command::new(target().join("debug").join(program));
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut printed = BufReader::new(process.stdout.take().unwrap()).lines();
        let address = printed.next().unwrap().unwrap();
        Self { process, address }
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// The text before a hunk is applied, for `-`, or after, for `+`.
fn side(hunk: &str, sign: char) -> String {
    let lines = hunk.split_inclusive('\n');
    lines
        .filter_map(|line| line.strip_prefix([' ', sign]))
        .collect()
}

fn assert_same_files(example: &Path, followed: &Path) {
    let mut diff = Command::new("diff");
    succeed(diff.arg("-ru").arg(example).arg(followed));
}

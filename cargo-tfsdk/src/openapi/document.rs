//! The files of a description, and the references between them. Nothing is fetched.

use super::{overlay, yaml};
use crate::output;
use anyhow::{Context, Result, anyhow, bail};
use percent_encoding::percent_decode_str;
use serde_json::Value as Json;
use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

const MIB: u64 = 1 << 20;
const MAX_BYTES: u64 = 64 * MIB;
const MAX_FILES: usize = 20_000;
const MAX_HOPS: usize = 64;
const MAX_WORK: usize = 10_000_000;
const EXTENSIONS: [&str; 3] = ["json", "yaml", "yml"];

pub(super) struct Description {
    files: Vec<File>,
    /// By the file that has the reference, and its text.
    targets: HashMap<(usize, String), Result<Target, String>>,
    /// The references that were needed, and lead nowhere.
    faults: RefCell<BTreeSet<String>>,
    work: Cell<usize>,
    /// The overlays' targets that match nothing.
    pub(super) unmatched: Vec<String>,
}

struct File {
    path: PathBuf,
    root: Json,
}

struct Target {
    file: usize,
    pointer: String,
}

impl Description {
    pub(super) fn load(path: &Path, overlays: &[PathBuf]) -> Result<Self> {
        let mut loader = Loader::default();
        loader.open(path)?;
        let mut unmatched = Vec::new();
        for overlay in overlays {
            unmatched.extend(loader.lay_over(overlay)?);
        }
        let mut targets = HashMap::new();
        let mut file = 0;
        while file < loader.files.len() {
            for (reference, place) in references(&loader.files[file].root) {
                let target = loader.target(file, &reference).map_err(|cause| {
                    let path = loader.files[file].path.display();
                    format!("{path}, at {place}: cannot follow `{reference}`: {cause:#}")
                });
                loader.check_limits()?;
                targets.insert((file, reference), target);
            }
            file += 1;
        }
        Ok(Self {
            files: loader.files,
            targets,
            faults: RefCell::default(),
            work: Cell::new(0),
            unmatched,
        })
    }

    pub(super) fn root(&self) -> Node<'_> {
        Node {
            description: self,
            file: 0,
            json: &self.files[0].root,
        }
    }

    pub(super) fn name(&self) -> String {
        self.files[0].path.display().to_string()
    }

    pub(super) fn faults(&self) -> BTreeSet<String> {
        self.faults.borrow().clone()
    }

    /// For a caller that works the same schemas out again and again.
    pub(super) fn forget_work(&self) {
        self.work.set(0);
    }

    pub(super) fn check_work(&self) -> Result<()> {
        if self.work.get() > MAX_WORK {
            bail!(
                "{}: its schemas expand to more than the limit of {MAX_WORK} parts",
                self.files[0].path.display()
            );
        }
        Ok(())
    }
}

#[derive(Default)]
struct Loader {
    files: Vec<File>,
    opened: HashMap<PathBuf, Result<usize, String>>,
    bytes: u64,
    yaml_nodes: usize,
}

impl Loader {
    fn open(&mut self, path: &Path) -> Result<usize> {
        let real =
            fs::canonicalize(path).with_context(|| format!("cannot read {}", path.display()))?;
        if !self.opened.contains_key(&real) {
            let read = self.read(path).map_err(|cause| format!("{cause:#}"));
            self.opened.insert(real.clone(), read);
        }
        self.opened[&real].clone().map_err(|cause| anyhow!(cause))
    }

    /// Returns its targets that match nothing.
    fn lay_over(&mut self, path: &Path) -> Result<Vec<String>> {
        let (overlay, name) = (self.parse(path)?, path.display());
        let unmatched =
            overlay::apply(&overlay, &mut self.files[0].root).with_context(|| name.to_string())?;
        Ok(unmatched.iter().map(|it| format!("{name}: {it}")).collect())
    }

    fn read(&mut self, path: &Path) -> Result<usize> {
        let root = self.parse(path)?;
        self.files.push(File {
            root,
            path: path.to_owned(),
        });
        Ok(self.files.len() - 1)
    }

    fn parse(&mut self, path: &Path) -> Result<Json> {
        let metadata =
            fs::metadata(path).with_context(|| format!("cannot read {}", path.display()))?;
        if !metadata.is_file() {
            bail!("{} is not a file", path.display());
        }
        self.bytes += metadata.len();
        self.check_limits()?;
        let text = output::read(path)?;
        let root = if has_extension(path, &["json"]) {
            serde_json::from_str(&text).map_err(anyhow::Error::from)
        } else {
            self.yaml(&text)
        };
        root.with_context(|| path.display().to_string())
    }

    fn yaml(&mut self, text: &str) -> Result<Json> {
        let root = yaml::parse(text)?;
        self.yaml_nodes += yaml::count_nodes(&root);
        Ok(root)
    }

    fn check_limits(&self) -> Result<()> {
        if self.bytes > MAX_BYTES {
            bail!(
                "the description is larger than the limit of {} MiB",
                MAX_BYTES / MIB
            );
        }
        if self.opened.len() > MAX_FILES {
            bail!("the description has more than the limit of {MAX_FILES} files");
        }
        if self.yaml_nodes > yaml::MAX_NODES {
            bail!(
                "the description's YAML expands to more than the limit of {} values",
                yaml::MAX_NODES
            );
        }
        Ok(())
    }

    fn target(&mut self, from: usize, reference: &str) -> Result<Target> {
        let (name, pointer) = reference.split_once('#').unwrap_or((reference, ""));
        let [name, pointer] = [name, pointer].map(|it| percent_decode_str(it).decode_utf8_lossy());
        let file = match &*name {
            "" => from,
            name => {
                check_is_local(name)?;
                let folder = self.files[from].path.parent().unwrap_or(Path::new(""));
                self.open(&folder.join(name))?
            }
        };
        if self.files[file].root.pointer(&pointer).is_none() {
            bail!("there is nothing at that place");
        }
        Ok(Target {
            file,
            pointer: pointer.into_owned(),
        })
    }
}

fn check_is_local(name: &str) -> Result<()> {
    if name.contains(':') || name.starts_with(['/', '\\']) {
        bail!(
            "nothing is fetched, so it must be a relative path; save that file beside the description"
        );
    }
    if !has_extension(Path::new(name), &EXTENSIONS) {
        bail!("only `.json`, `.yaml` and `.yml` files are read");
    }
    Ok(())
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default();
    extensions
        .iter()
        .any(|it| extension.eq_ignore_ascii_case(it))
}

/// Each reference in a file, with the first place that has it.
fn references(root: &Json) -> BTreeMap<String, String> {
    fn visit<'a>(
        json: &'a Json,
        trail: &mut Vec<Cow<'a, str>>,
        found: &mut BTreeMap<String, String>,
    ) {
        if let Some(reference) = json["$ref"].as_str().filter(|it| !found.contains_key(*it)) {
            let steps = trail
                .iter()
                .map(|step| format!("/{:.100}", step.replace('~', "~0").replace('/', "~1")));
            found.insert(
                reference.to_owned(),
                format!("#{}", String::from_iter(steps)),
            );
        }
        let entries = json
            .as_object()
            .into_iter()
            .flatten()
            .map(|(key, it)| (key.into(), it));
        let items = json.as_array().into_iter().flatten().enumerate();
        for (step, inner) in entries.chain(items.map(|(index, it)| (index.to_string().into(), it)))
        {
            trail.push(step);
            visit(inner, trail, found);
            trail.pop();
        }
    }
    let mut found = Default::default();
    visit(root, &mut Vec::new(), &mut found);
    found
}

/// A value in a description. Whatever is asked of one that lacks it is null.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    description: &'a Description,
    file: usize,
    pub(super) json: &'a Json,
}

impl<'a> Node<'a> {
    fn at(self, json: &'a Json) -> Self {
        Self { json, ..self }
    }

    pub(super) fn get(self, key: &str) -> Self {
        self.at(&self.json[key])
    }

    pub(super) fn exists(self) -> bool {
        !self.json.is_null()
    }

    pub(super) fn is(self, other: Self) -> bool {
        std::ptr::eq(self.json, other.json)
    }

    pub(super) fn text(self, key: &str) -> &'a str {
        self.json[key].as_str().unwrap_or_default()
    }

    pub(super) fn flag(self, key: &str) -> bool {
        unquoted(&self.json[key]) == true
    }

    pub(super) fn items(self) -> impl DoubleEndedIterator<Item = Self> {
        self.json
            .as_array()
            .into_iter()
            .flatten()
            .map(move |it| self.at(it))
    }

    pub(super) fn entries(self) -> impl Iterator<Item = (&'a str, Self)> {
        let entries = self.json.as_object().into_iter().flatten();
        entries.map(move |(key, it)| (&**key, self.at(it)))
    }

    /// What its `$ref` names, if it has one.
    pub(super) fn referent(self) -> Option<Self> {
        let reference = self.json["$ref"].as_str()?;
        let description = self.description;
        match &description.targets[&(self.file, reference.to_owned())] {
            Ok(Target { file, pointer }) => Some(Self {
                description,
                file: *file,
                json: description.files[*file].root.pointer(pointer)?,
            }),
            Err(fault) => Some(self.at_fault(fault.clone())),
        }
    }

    /// What a reference into the same file names, where that is no `$ref`.
    pub(super) fn at_reference(self, reference: &str) -> Option<Self> {
        let pointer = percent_decode_str(reference.strip_prefix('#')?).decode_utf8_lossy();
        Some(self.at(self.description.files[self.file].root.pointer(&pointer)?))
    }

    /// At the end of its references.
    pub(super) fn resolved(self) -> Self {
        let mut node = self;
        for _ in 0..MAX_HOPS {
            match node.referent() {
                Some(next) => node = next,
                None => return node,
            }
        }
        let path = self.description.files[self.file].path.display();
        self.at_fault(format!("{path}: `{}` leads in a circle", self.text("$ref")))
    }

    fn at_fault(self, fault: String) -> Self {
        self.description.faults.borrow_mut().insert(fault);
        self.at(&Json::Null)
    }

    /// Counts towards the limit of the whole run. False once that is spent.
    pub(super) fn spend(self, work: usize) -> bool {
        let total = &self.description.work;
        total.set(total.get() + work);
        total.get() <= MAX_WORK
    }
}

/// Some generators write every number and flag as a string, as in `"minimum": "1"`.
pub(super) fn unquoted(json: &Json) -> Json {
    let as_in_yaml =
        |text: &str| Some(Json::from(text.parse::<f64>().ok()?)).filter(Json::is_number);
    let parsed = json
        .as_str()
        .and_then(|it| it.parse().ok().or_else(|| as_in_yaml(it)));
    parsed.unwrap_or_else(|| json.clone())
}

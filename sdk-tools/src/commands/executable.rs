//! Whether a program can run on a platform, as far as its headers tell.

use crate::{Error, Result};
use object::read::macho::{FatArch, MachOFatFile};
use object::{Architecture, File, FileFlags, FileKind, Object, ObjectSection, elf, macho};
use std::fmt;
use std::path::Path;

const SYSTEMS: [&str; 7] = [
    "darwin", "freebsd", "linux", "netbsd", "openbsd", "solaris", "windows",
];
const ARCHITECTURES: [(&str, Architecture); 7] = [
    ("386", Architecture::I386),
    ("amd64", Architecture::X86_64),
    ("arm", Architecture::Arm),
    ("arm64", Architecture::Aarch64),
    ("ppc64le", Architecture::PowerPc64),
    ("riscv64", Architecture::Riscv64),
    ("s390x", Architecture::S390x),
];

/// One that registries know.
#[derive(Clone, Copy)]
pub(super) struct Platform {
    system: &'static str,
    architecture: Architecture,
}

impl Platform {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (system, architecture) = text.split_once('_')?;
        Some(Self {
            system: SYSTEMS.into_iter().find(|it| *it == system)?,
            architecture: ARCHITECTURES.iter().find(|it| it.0 == architecture)?.1,
        })
    }

    pub(super) fn choices() -> String {
        let architectures = ARCHITECTURES.map(|(name, _)| name);
        format!("OS is one of {SYSTEMS:?} and ARCH one of {architectures:?}")
    }

    /// Whether some of its machines also run that, by emulation or in a 32-bit mode.
    fn may_also_run(self, other: Architecture) -> bool {
        use Architecture::{Aarch64, Arm, I386, X86_64};
        match (self.architecture, other) {
            (X86_64, I386) | (Aarch64, Arm) => self.system != "darwin",
            (Aarch64, X86_64) => matches!(self.system, "darwin" | "windows"),
            (Aarch64, I386) => self.system == "windows",
            _ => false,
        }
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{}", self.system, spelt(self.architecture))
    }
}

fn spelt(architecture: Architecture) -> String {
    match ARCHITECTURES.iter().find(|it| it.1 == architecture) {
        Some((name, _)) => (*name).to_owned(),
        None => format!("{architecture:?}"),
    }
}

/// Fails if the program cannot run there. Otherwise returns the doubts that remain.
pub(super) fn check(path: &Path, program: &[u8], platform: Platform) -> Result<Vec<String>> {
    let path = path.display();
    let refusal = |built_for: &str| {
        Error::from(format!(
            "{path} cannot run on {platform}: it is built for {built_for}"
        ))
    };
    let system = System::of(program);
    let architectures = architectures(program).unwrap_or_default();
    let is_native = architectures.contains(&platform.architecture);
    let is_runnable = is_native || architectures.iter().any(|it| platform.may_also_run(*it));
    let built_for: Vec<_> = architectures.iter().copied().map(spelt).collect();
    let built_for = built_for.join(" and ");

    if let Some(other) = system.other_than(platform.system) {
        return Err(refusal(other));
    }
    if !architectures.is_empty() && !is_runnable {
        return Err(refusal(&built_for));
    }

    let mut warnings = Vec::new();
    if architectures.is_empty() || !system.looks_like(platform.system) {
        warnings.push(format!("cannot tell whether {path} runs on {platform}"));
    } else if !is_native {
        warnings.push(format!(
            "{path} is built for {built_for}, so on {platform} it runs only where the system can run such programs"
        ));
    }
    if platform.system == "windows" && !is_free_of_c_runtime(program) {
        warnings.push(format!(
            "{path} may need the Visual C++ runtime, which Windows does not come with; \
             build it with RUSTFLAGS=\"-C target-feature=+crt-static\""
        ));
    }
    Ok(warnings)
}

#[derive(Clone, Copy)]
enum System {
    Named(&'static str),
    /// An ELF file that names none, as static Linux programs do.
    SomeUnix,
    Unknown,
}

impl System {
    fn of(program: &[u8]) -> Self {
        use FileKind::{Elf32, Elf64, MachO32, MachO64, MachOFat32, MachOFat64, Pe32, Pe64};
        match FileKind::parse(program) {
            Ok(MachO32 | MachO64 | MachOFat32 | MachOFat64) => Self::Named("darwin"),
            Ok(Pe32 | Pe64) => Self::Named("windows"),
            Ok(Elf32 | Elf64) => system_of_elf(program).map_or(Self::SomeUnix, Self::Named),
            _ => Self::Unknown,
        }
    }

    /// What it is instead, if it is surely not `wanted`.
    fn other_than(self, wanted: &str) -> Option<&'static str> {
        match self {
            Self::Named(system) if system != wanted => Some(system),
            Self::SomeUnix if matches!(wanted, "darwin" | "windows") => {
                Some("linux or another Unix")
            }
            _ => None,
        }
    }

    fn looks_like(self, wanted: &str) -> bool {
        match self {
            Self::Named(system) => system == wanted,
            Self::SomeUnix => wanted == "linux",
            Self::Unknown => false,
        }
    }
}

/// Notes and the loader come first, since GNU linkers can put their ABI on any system's programs.
fn system_of_elf(program: &[u8]) -> Option<&'static str> {
    let file = File::parse(program).ok()?;
    system_by_note(&file)
        .or_else(|| system_by_loader(&file))
        .or_else(|| system_by_abi(&file))
}

fn system_by_note(file: &File<'_>) -> Option<&'static str> {
    file.sections()
        .find_map(|section| match section.name().ok()? {
            ".note.netbsd.ident" => Some("netbsd"),
            ".note.openbsd.ident" => Some("openbsd"),
            ".note.tag" => Some("freebsd"),
            _ => None,
        })
}

fn system_by_loader(file: &File<'_>) -> Option<&'static str> {
    let loader = String::from_utf8_lossy(file.section_by_name(".interp")?.data().ok()?);
    (loader.contains("/ld-linux") || loader.contains("/ld-musl")).then_some("linux")
}

fn system_by_abi(file: &File<'_>) -> Option<&'static str> {
    let FileFlags::Elf { os_abi, .. } = file.flags() else {
        return None;
    };
    match os_abi {
        elf::ELFOSABI_LINUX => Some("linux"),
        elf::ELFOSABI_FREEBSD => Some("freebsd"),
        elf::ELFOSABI_NETBSD => Some("netbsd"),
        elf::ELFOSABI_OPENBSD => Some("openbsd"),
        elf::ELFOSABI_SOLARIS => Some("solaris"),
        _ => None,
    }
}

/// A universal macOS program has several.
fn architectures(program: &[u8]) -> object::Result<Vec<Architecture>> {
    match FileKind::parse(program)? {
        FileKind::MachOFat32 => slices::<macho::FatArch32>(program),
        FileKind::MachOFat64 => slices::<macho::FatArch64>(program),
        _ => Ok(vec![File::parse(program)?.architecture()]),
    }
}

fn slices<Slice: FatArch>(program: &[u8]) -> object::Result<Vec<Architecture>> {
    let file = MachOFatFile::<Slice>::parse(program)?;
    Ok(file.arches().iter().map(Slice::architecture).collect())
}

/// Every Windows program imports some library, so an empty list tells nothing.
fn is_free_of_c_runtime(program: &[u8]) -> bool {
    let libraries = imported_libraries(program).unwrap_or_default();
    !libraries.is_empty() && !libraries.iter().any(|name| name.starts_with(b"vcruntime"))
}

fn imported_libraries(program: &[u8]) -> object::Result<Vec<Vec<u8>>> {
    let file = File::parse(program)?;
    file.import_libraries()?
        .map(|library| Ok(library?.name().to_ascii_lowercase()))
        .collect()
}

//! That `package` holds each binary against the platform that it is given for.

use crate::{by_hand, finish, fixture};
use tfsdk_tests::host::Host;
use tfsdk_tests::{assert_contains, assert_lacks};

const ELF_AMD64: u16 = 62;
const ELF_ARM64: u16 = 183;
const MACH_AMD64: u32 = 0x0100_0007;
const MACH_ARM64: u32 = 0x0100_000c;

#[derive(Clone, Copy)]
enum Abi {
    Unmarked = 0,
    Linux = 3,
    FreeBsd = 9,
}

fn put(file: &mut [u8], offset: usize, bytes: &[u8]) {
    file[offset..offset + bytes.len()].copy_from_slice(bytes);
}

fn elf(abi: Abi, machine: u16) -> Vec<u8> {
    let mut file = vec![0; 64];
    put(&mut file, 0, b"\x7fELF\x02\x01\x01");
    file[7] = abi as u8;
    put(&mut file, 18, &machine.to_le_bytes());
    file
}

fn mach_o(cpu: u32) -> Vec<u8> {
    let header = [0xfeed_facf, cpu, 0, 2, 0, 0, 0, 0];
    header.map(u32::to_le_bytes).concat()
}

fn universal() -> Vec<u8> {
    let slice = |cpu: u32| [cpu, 0, 0, 0, 0];
    let words = [
        &[0xcafe_babe, 2][..],
        &slice(MACH_AMD64),
        &slice(MACH_ARM64),
    ]
    .concat();
    words.into_iter().flat_map(u32::to_be_bytes).collect()
}

/// An amd64 program, whose one section holds the import of `library`.
fn windows_program(library: &str) -> Vec<u8> {
    let words =
        |words: &[u32]| -> Vec<u8> { words.iter().flat_map(|it| it.to_le_bytes()).collect() };
    let (header, optional_header, section_header, section) = (64, 88, 328, 512);
    let mut file = vec![0; 1024];
    put(&mut file, 0, b"MZ");
    put(&mut file, 60, &words(&[header as u32]));
    put(&mut file, header, b"PE\0\0\x64\x86\x01\0");
    put(&mut file, header + 20, &240_u16.to_le_bytes());
    put(&mut file, optional_header, &0x20b_u16.to_le_bytes());
    // The number of directories, then those of exports and imports.
    put(
        &mut file,
        optional_header + 108,
        &words(&[16, 0, 0, 512, 40]),
    );
    put(&mut file, section_header + 8, &words(&[512; 4]));
    put(&mut file, section, &words(&[600, 0, 0, 640, 600]));
    put(&mut file, 640, library.as_bytes());
    file
}

/// The exit code, and what was said.
fn package(platform: &str, binary: &[u8]) -> (i32, String) {
    let tf = fixture(Host::TERRAFORM);
    tf.write("build", binary);
    let build = format!("{platform}=build");
    let (code, said) = finish(&mut by_hand(&tf, &["package", "--binary", &build]));
    assert_eq!(tf.path("dist").exists(), code == 0, "{said}");
    (code, said)
}

#[test]
fn a_program_for_another_platform_is_refused() {
    let this_systems = std::fs::read("/bin/sh").unwrap();
    for (platform, binary) in [
        ("darwin_arm64", elf(Abi::Unmarked, ELF_ARM64)),
        ("windows_amd64", elf(Abi::Unmarked, ELF_AMD64)),
        ("linux_arm64", elf(Abi::Unmarked, ELF_AMD64)),
        ("linux_386", elf(Abi::Linux, ELF_AMD64)),
        ("linux_amd64", elf(Abi::FreeBsd, ELF_AMD64)),
        ("openbsd_amd64", elf(Abi::Linux, ELF_AMD64)),
        ("freebsd_amd64", this_systems),
        ("linux_arm64", mach_o(MACH_ARM64)),
        ("darwin_amd64", mach_o(MACH_ARM64)),
        ("linux_amd64", universal()),
        ("darwin_386", universal()),
        ("linux_amd64", windows_program("KERNEL32.dll")),
    ] {
        let (code, said) = package(platform, &binary);
        assert_contains(said, &format!("build cannot run on {platform}"));
        assert_eq!(code, 1);
    }
}

#[test]
fn a_program_for_the_platform_is_packed_in_silence() {
    for (platform, binary) in [
        ("linux_amd64", elf(Abi::Unmarked, ELF_AMD64)),
        ("linux_arm64", elf(Abi::Linux, ELF_ARM64)),
        ("freebsd_amd64", elf(Abi::FreeBsd, ELF_AMD64)),
        ("darwin_arm64", mach_o(MACH_ARM64)),
        ("darwin_arm64", universal()),
        ("darwin_amd64", universal()),
        ("windows_amd64", windows_program("KERNEL32.dll")),
    ] {
        let (code, said) = package(platform, &binary);
        assert_eq!(code, 0, "{said}");
        assert_lacks(said, "warning");
    }
}

#[test]
fn a_doubt_is_a_warning() {
    for (platform, binary, warning) in [
        ("linux_amd64", b"#!/bin/sh".into(), "cannot tell"),
        ("netbsd_amd64", elf(Abi::Unmarked, ELF_AMD64), "cannot tell"),
        (
            "darwin_arm64",
            mach_o(MACH_AMD64),
            "only where the system can",
        ),
        (
            "windows_amd64",
            windows_program("VCRUNTIME140.dll"),
            "+crt-static",
        ),
    ] {
        let (code, said) = package(platform, &binary);
        assert_contains(said, warning);
        assert_eq!(code, 0);
    }
}

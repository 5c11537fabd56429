//! Names the commit that the program is built from, where git knows it.

use std::path::Path;
use std::process::Command;

fn git(arguments: &str) -> Option<String> {
    let output = Command::new("git")
        .args(arguments.split(' '))
        .output()
        .ok()
        .filter(|it| it.status.success())?;
    Some(String::from_utf8(output.stdout).ok()?.trim().to_owned())
}

fn main() {
    // A copy of the source that lies within some other repository must not take that one's commit.
    let is_checkout = Path::new(".git").exists();
    let commit = is_checkout
        .then(|| git("--no-optional-locks describe --always --dirty=-modified --exclude=*"))
        .flatten();
    let commit = commit.map(|commit| format!(" ({commit})")).unwrap_or_default();
    println!("cargo::rustc-env=LASCA_VERSION={}{commit}", env!("CARGO_PKG_VERSION"));

    // Git adds to this log whenever the commit changes.
    let log = is_checkout.then(|| git("rev-parse --git-path logs/HEAD")).flatten();
    let sources = git("ls-files crates configs Cargo.toml Cargo.lock")
        .filter(|_| is_checkout)
        .unwrap_or_default();
    for path in sources
        .lines()
        .chain(log.as_deref())
        .chain(["build.rs"])
        .filter(|path| Path::new(path).exists())
    {
        println!("cargo::rerun-if-changed={path}");
    }
}

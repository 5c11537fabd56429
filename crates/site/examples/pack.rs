//! Puts the static site together: `pack WASM DIR [PLAYER]`, run by `scripts/build-site.sh`.
//!
//! The code goes in a folder that is named for its contents, so that no cache can mix two versions.
//! The large files are named for theirs, so that an update does not fetch them again.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use flate2::{Compression, write::GzEncoder};
use lasca_players::{Asset, PlayerSpec};
use lasca_store::Stored;
use lasca_study::app::{About, Opponents};
use serde_json::json;
use wasm_bindgen_cli_support::Bindgen;

const GAMES_PLACE: &str = "They are kept in this browser only, so clearing its data deletes them.";
const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self' blob:; \
    connect-src 'self' blob:; worker-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'";
const GENERATOR: &str = r#"<meta name="generator" content="lasca">"#;

/// Contents by path.
type Files = BTreeMap<String, Vec<u8>>;

fn main() -> Result<()> {
    let arguments = Vec::from_iter(env::args_os().skip(1).map(PathBuf::from));
    let [wasm, folder, player @ ..] = &arguments[..] else {
        bail!("usage: pack WASM DIR [PLAYER]")
    };
    let is_empty = fs::read_dir(folder).map_or(true, |mut entries| entries.next().is_none());
    let is_ours =
        fs::read_to_string(folder.join("index.html")).is_ok_and(|page| page.contains(GENERATOR));
    ensure!(
        is_empty || is_ours,
        "{} has other files in it; choose a new or empty folder",
        folder.display()
    );

    let (mut site, mut assets) = (Files::new(), BTreeMap::new());
    for (name, bytes) in asset_contents(player.first())? {
        let path = format!("lasca-{name}-{:08x}.bin", crc32c::crc32c(&bytes));
        assets.insert(name, json!({ "path": format!("../../{path}"), "bytes": bytes.len() }));
        site.insert(path, bytes);
    }
    let mut code = code(wasm)?;
    let facts = json!({ "about": About::new(GAMES_PLACE.to_owned(), None), "opponents": Opponents::fixed(), "assets": assets });
    code.insert("site/facts.js".to_owned(), format!("export default {facts};\n").into_bytes());
    let version = code.values().fold(0, |sum, bytes| crc32c::crc32c_append(sum, bytes));
    let code_folder = format!("lasca-code-{version:08x}");

    let mut take = |name: &str| code.remove(name).with_context(|| name.to_owned());
    let (index, offline) =
        (String::from_utf8(take("index.html")?)?, String::from_utf8(take("offline.js")?)?);
    site.insert("index.html".to_owned(), index_page(&index, &code_folder, &code).into_bytes());
    site.extend(code.into_iter().map(|(path, bytes)| (format!("{code_folder}/{path}"), bytes)));
    let kept = json!({ "version": code_folder, "paths": Vec::from_iter(site.keys()) });
    site.insert("offline.js".to_owned(), format!("const SITE = {kept};\n{offline}").into_bytes());
    write(folder, &site).with_context(|| folder.display().to_string())
}

/// A player's network takes the place of the built-in one for the rules that it was trained under.
fn asset_contents(player: Option<&PathBuf>) -> Result<Vec<(&'static str, Vec<u8>)>> {
    let spec = player.map(PlayerSpec::load).transpose()?;
    let own = spec
        .as_ref()
        .map(|spec| spec.checkpoint().context("the player must be a network"))
        .transpose()?;
    let contents = |(name, asset): (&'static str, Asset)| match own
        .filter(|it| asset == Asset::Network(it.rules.variant))
    {
        Some(checkpoint) => {
            let mut packed = GzEncoder::new(Vec::new(), Compression::best());
            packed.write_all(&checkpoint.to_bytes())?;
            Ok((name, packed.finish()?))
        }
        None => Ok((name, asset.bytes().context(name)?.to_vec())),
    };
    Asset::NAMED.into_iter().map(contents).collect()
}

/// The server's pages less Train, with the site's own over them, and the engine.
fn code(wasm: &Path) -> Result<Files> {
    let (own, mut files) = (Path::new(env!("CARGO_MANIFEST_DIR")), Files::new());
    read_into(&mut files, &own.join("../web/pages"), "")?;
    files.retain(|path, _| {
        !path.starts_with("train/")
            && (!path.starts_with("vendor/")
                || path.ends_with("licence.txt")
                || path.ends_with(".css"))
    });
    read_into(&mut files, &own.join("pages"), "")?;
    let bound = wasm.with_file_name("bound");
    Bindgen::new()
        .input_path(wasm)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(false)
        .generate(bound.join("site"))?;
    read_into(&mut files, &bound, "")?;
    files.retain(|path, _| !path.ends_with(".d.ts"));
    Ok(files)
}

fn read_into(files: &mut Files, folder: &Path, prefix: &str) -> Result<()> {
    for entry in fs::read_dir(folder).with_context(|| folder.display().to_string())? {
        let path = entry?.path();
        let name = format!("{prefix}{}", path.file_name().unwrap_or_default().display());
        if path.is_dir() {
            read_into(files, &path, &format!("{name}/"))?;
        } else {
            files.insert(name, fs::read(&path)?);
        }
    }
    Ok(())
}

/// The server's page, with its files in `folder`, and with what the server sends as headers.
fn index_page(page: &str, folder: &str, code: &Files) -> String {
    let scripts = code.keys().filter(|path| path.ends_with(".js") && !path.ends_with("worker.js"));
    let preloads = String::from_iter(
        scripts.map(|path| format!("<link rel=\"modulepreload\" href=\"{path}\">\n")),
    );
    let head = format!(
        "{GENERATOR}\n<meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
        <link rel=\"manifest\" href=\"manifest.json\">\n<link rel=\"apple-touch-icon\" href=\"icon.png\">\n{preloads}<title>"
    );
    let point = |page: String, path: &String| {
        page.replace(&format!("=\"{path}\""), &format!("=\"{folder}/{path}\""))
    };
    code.keys().fold(page.replace("<title>", &head), point)
}

/// The two files that name the others go last, so that the site is whole even while it is written.
fn write(folder: &Path, site: &Files) -> Result<()> {
    let (parts, entries): (Vec<_>, Vec<_>) =
        site.iter().partition(|(path, _)| path.starts_with("lasca-"));
    for (path, bytes) in parts.into_iter().chain(entries) {
        let path = folder.join(path);
        path.parent().into_iter().try_for_each(fs::create_dir_all)?;
        lasca_store::replace(&path, bytes)?;
    }
    for entry in fs::read_dir(folder)? {
        let (name, path) =
            entry.map(|it| (it.file_name().to_string_lossy().into_owned(), it.path()))?;
        let is_earlier = |kind: &str| {
            name.starts_with(&format!("lasca-{kind}-"))
                && !site.keys().any(|own| own.starts_with(&name))
        };
        if is_earlier("code") {
            fs::remove_dir_all(path)?;
        } else if Asset::NAMED.iter().any(|(kind, _)| is_earlier(kind)) {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}

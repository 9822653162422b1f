//! Writes the C header and the C# declarations from the C library's source. Run it after changing that interface.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use cbindgen::{Config, DocumentationStyle, Language, RenameRule, Style};

const INIT: &str = "
#ifdef __cplusplus
#define LA_INIT(Type) ([] { Type value{}; value.size = sizeof(Type); return value; }())
#else
#define LA_INIT(Type) ((Type){.size = sizeof(Type)})
#endif";

fn main() -> Result<(), Box<dyn Error>> {
    let plugins = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let source = plugins.join("c/src");
    let enums = fs::read_to_string(source.join("enums.rs"))?;
    let enums: Vec<&str> =
        enums.lines().filter_map(|line| line.strip_prefix("pub enum ")?.strip_suffix(" {")).collect();
    write_header(&source, &enums, &plugins.join("c/include/lookalive.h"))?;
    write_csharp(&source, &enums, &plugins.join("csharp/Lookalive"))
}

fn write_header(source: &Path, enums: &[&str], header: &Path) -> Result<(), Box<dyn Error>> {
    let mut config = Config {
        language: Language::C,
        cpp_compat: true,
        style: Style::Both,
        usize_is_size_t: true,
        line_length: 124,
        documentation_style: DocumentationStyle::C99,
        header: Some(include_str!("../preamble.h").trim_end().into()),
        include_guard: Some("LOOKALIVE_H".into()),
        after_includes: Some(INIT.into()),
        ..Config::default()
    };
    config.enumeration.rename_variants = RenameRule::QualifiedScreamingSnakeCase;
    config.export.include = enums.iter().map(|&name| name.into()).collect();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(source.join("lib.rs"))
        .generate()?
        .write_to_file(header);
    Ok(())
}

fn write_csharp(source: &Path, enums: &[&str], package: &Path) -> Result<(), Box<dyn Error>> {
    let builder = || {
        csbindgen::Builder::default()
            .csharp_namespace("Lookalive")
            .csharp_dll_name("lookalive_c")
            .csharp_use_function_pointer(false)
            .csharp_import_namespace("System.Numerics")
            .csharp_type_rename(csharp_name)
    };
    // The enumerations are public, and C# has vectors of its own with the same layout.
    let mut files: Vec<PathBuf> =
        fs::read_dir(source)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<_>>()?;
    files.retain(|file| !file.ends_with("enums.rs") && !file.ends_with("math.rs"));
    files.sort();
    let native = files.iter().fold(builder(), csbindgen::Builder::input_extern_file);
    native.csharp_class_name("Native").generate_csharp_file(package.join("Native.g.cs"))?;
    builder()
        .input_extern_file(source.join("enums.rs"))
        .always_included_types(enums.iter().copied())
        .csharp_class_accessibility("public")
        .generate_csharp_file(package.join("Enums.g.cs"))
}

fn csharp_name(name: String) -> String {
    let is_enum = include_str!("../../c/src/enums.rs").contains(&format!("pub enum {name} {{"));
    match name.as_str() {
        "LaVec3" => "Vector3".into(),
        "LaQuat" => "Quaternion".into(),
        _ if is_enum => name.replacen("La", "", 1),
        _ => name,
    }
}

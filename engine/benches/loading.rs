//! Measures how the time and the memory of loading a model grow with its file.
//!
//! Each file is loaded in a process of its own, whose peak memory includes what C libraries allocate. That peak is read
//! from `/proc`, so the benchmark needs Linux.

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use lookalive_engine::{Options, Project, Stage};
use serde_json::json;

type Fallible<T> = Result<T, Box<dyn Error>>;
type Triangles = [[u32; 3]];
type Writer = fn(&[[f32; 3]], &Triangles) -> Vec<u8>;

const COLUMNS: u32 = 500;
/// The rows of squares in the small grid. The large grid has ten times as many.
const ROWS: u32 = 100;
const RUNS: usize = 3;

fn grid(rows: u32) -> (Vec<[f32; 3]>, Vec<[u32; 3]>) {
    let cells = |rows: u32, columns: u32| {
        (0..rows).flat_map(move |row| (0..columns).map(move |column| (row, column)))
    };
    let vertices = cells(rows + 1, COLUMNS + 1)
        .map(|(row, column)| [column as f32, (row * column % 7) as f32, row as f32]);
    let triangles = cells(rows, COLUMNS).flat_map(|(row, column)| {
        let [near, far] = [row, row + 1].map(|row| row * (COLUMNS + 1) + column);
        [[near, far, near + 1], [near + 1, far, far + 1]]
    });
    (vertices.collect(), triangles.collect())
}

fn glb(vertices: &[[f32; 3]], triangles: &Triangles) -> Vec<u8> {
    let mut data: Vec<u8> = vertices.as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect();
    let split = data.len();
    data.extend(triangles.as_flattened().iter().flat_map(|it| it.to_le_bytes()));
    let file = json!({
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": vertices.len()},
            {"bufferView": 1, "componentType": 5125, "type": "SCALAR", "count": 3 * triangles.len()},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": split}, {"buffer": 0, "byteOffset": split, "byteLength": data.len() - split}],
        "buffers": [{"byteLength": data.len()}],
    });
    let text = file.to_string().into_bytes();
    let [version, whole, of_text, of_data] =
        [2, 28 + text.len() + data.len(), text.len(), data.len()].map(|it| (it as u32).to_le_bytes());
    [b"glTF", &version[..], &whole, &of_text, b"JSON", &text, &of_data, b"BIN\0", &data].concat()
}

fn obj(vertices: &[[f32; 3]], triangles: &Triangles) -> Vec<u8> {
    let vertices = vertices.iter().map(|[x, y, z]| format!("v {x} {y} {z}\n"));
    let faces = triangles.iter().map(|[a, b, c]| format!("f {} {} {}\n", a + 1, b + 1, c + 1));
    vertices.chain(faces).collect::<String>().into()
}

fn fbx(vertices: &[[f32; 3]], triangles: &Triangles) -> Vec<u8> {
    let array = |numbers: Vec<String>| format!("*{} {{\na: {}\n}}", numbers.len(), numbers.join(","));
    let points = array(vertices.as_flattened().iter().map(f32::to_string).collect());
    // The last corner of each face has its bits inverted.
    let corners =
        triangles.iter().flat_map(|&[a, b, c]| [a, b, !c]).map(|corner| (corner as i32).to_string());
    let faces = array(corners.collect());
    let geometry = format!(
        "Geometry: 1, \"Geometry::\", \"Mesh\" {{\nVertices: {points}\nPolygonVertexIndex: {faces}\n}}"
    );
    let objects = format!("Objects: {{\n{geometry}\nModel: 2, \"Model::grid\", \"Mesh\" {{\n}}\n}}");
    format!("; FBX 7.4.0 project file\n{objects}\nConnections: {{\nC: \"OO\",1,2\nC: \"OO\",2,0\n}}\n").into()
}

/// Opens the project's scene, and prints the seconds that this took and the megabytes by which it raised the peak memory.
fn load(folder: &Path) -> Fallible<()> {
    let peak = || -> Fallible<f64> {
        let status = fs::read_to_string("/proc/self/status")?;
        let kilobytes = status.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next());
        Ok(kilobytes.ok_or("no peak memory is reported")?.parse::<f64>()? / 1000.0)
    };
    let (before, start) = (peak()?, Instant::now());
    let stage = Stage::new(Project::open(folder)?, "main", Options::default())?;
    let seconds = start.elapsed().as_secs_f64();
    if let Some(problem) = stage.problems().first() {
        return Err(problem.to_string().into());
    }
    println!("{seconds} {}", peak()? - before);
    Ok(())
}

/// Returns the file's megabytes, and the least seconds and megabytes that loading it took.
fn measure(name: &str, bytes: &[u8]) -> Fallible<[f64; 3]> {
    let folder = tempfile::tempdir()?;
    fs::create_dir_all(folder.path().join("configs/scenes"))?;
    fs::write(
        folder.path().join("configs/scenes/main.ron"),
        format!(r#"(ground: Host, targets: [(name: "grid", model: "{name}")])"#),
    )?;
    fs::write(folder.path().join(name), bytes)?;
    let mut least = [bytes.len() as f64 / 1e6, f64::MAX, f64::MAX];
    for _ in 0..RUNS {
        let output = Command::new(env::current_exe()?).arg("--load").arg(folder.path()).output()?;
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).into());
        }
        for (least, figure) in least[1..].iter_mut().zip(String::from_utf8(output.stdout)?.split_whitespace())
        {
            *least = least.min(figure.parse()?);
        }
    }
    Ok(least)
}

fn main() -> Fallible<()> {
    if let Some(folder) = env::args().skip_while(|argument| argument != "--load").nth(1) {
        return load(Path::new(&folder));
    }
    println!(
        "| file | large file, MB | seconds | peak MB | size ratio | time ratio | memory ratio |\n|---|---|---|---|---|---|---|"
    );
    for (name, write) in [("grid.glb", glb as Writer), ("grid.fbx", fbx), ("grid.obj", obj)] {
        let [small, large] = [ROWS, 10 * ROWS]
            .map(grid)
            .map(|(vertices, triangles)| measure(name, &write(&vertices, &triangles)));
        let (small, large @ [megabytes, seconds, peak]) = (small?, large?);
        let [size, time, memory] = [0, 1, 2].map(|figure| large[figure] / small[figure]);
        println!(
            "| {name} | {megabytes:.0} | {seconds:.2} | {peak:.0} | {size:.1} | {time:.1} | {memory:.1} |"
        );
    }
    Ok(())
}

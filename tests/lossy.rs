//! What `--lossy` writes scores 70 on SSIMULACRA 2, as other decoders than vpt's read it.

use std::fs;
use std::io::Cursor;
use std::process::Command;

use fast_ssim2::{PixelDescriptor, PixelSlice, compute_ssimulacra2};
use zune_jpeg::JpegDecoder;

const SIDE: u32 = 192;

type Paint = fn(f32, f32, f32) -> [f32; 4];

/// Each gives a pixel from its place and a number that is random.
const PICTURES: [(&str, Paint); 4] = [
    ("waves", |x, y, grain| [128.0 + 90.0 * (x / 17.0).sin() + 6.0 * grain, 128.0 + 90.0 * (y / 23.0).cos(), x, 255.0]),
    ("stripes", |x, y, grain| [255.0 * ((x / 3.0).floor() % 2.0), y + 9.0 * grain, 255.0 - x, 255.0]),
    ("dusk", |x, y, grain| [x / 4.0 + 2.0 * grain, y / 4.0, (x + y) / 6.0, 255.0]),
    ("badge", |x, y, grain| {
        [90.0 + x / 4.0 + 9.0 * grain, 120.0 + y / 8.0, 90.0, 60.0 * (85.0 - (x - 96.0).hypot(y - 96.0))]
    }),
];

fn painted(paint: Paint) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(1);
    let pixel = |at| paint((at % SIDE) as f32, (at / SIDE) as f32, random.f32()).map(|sample| sample as u8);
    (0..SIDE * SIDE).flat_map(pixel).collect()
}

fn encoded(rgba: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, SIDE, SIDE);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(rgba).unwrap();
    file
}

fn decoded(file: &[u8]) -> Vec<u8> {
    if !file.starts_with(b"\x89PNG") {
        let rgb = JpegDecoder::new(Cursor::new(file)).decode().unwrap();
        return rgb.chunks(3).flat_map(|pixel| [pixel[0], pixel[1], pixel[2], 255]).collect();
    }
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_transformations(png::Transformations::ALPHA);
    let mut rgba = vec![0; (4 * SIDE * SIDE) as usize];
    decoder.read_info().unwrap().next_frame(&mut rgba).unwrap();
    rgba
}

fn score(before: &[u8], after: &[u8]) -> f64 {
    let slice = |rgba| PixelSlice::new(rgba, SIDE, SIDE, 4 * SIDE as usize, PixelDescriptor::RGBA8_SRGB).unwrap();
    compute_ssimulacra2(&slice(before), &slice(after)).unwrap()
}

#[test]
fn every_lossy_image_scores_70() {
    let home = tempfile::tempdir().unwrap();
    let app = home.path().join("app");
    fs::create_dir(&app).unwrap();
    let skeleton = [("app.js", "App({})"), ("app.json", r#"{"pages":["p"]}"#), ("p.js", "Page({})"), ("p.wxml", "")];
    skeleton.iter().for_each(|(name, text)| fs::write(app.join(name), text).unwrap());
    for (name, paint) in PICTURES {
        fs::write(app.join(format!("{name}.png")), encoded(&painted(paint))).unwrap();
    }
    let mut vpt = Command::new(env!("CARGO_BIN_EXE_vpt"));
    vpt.args(["place", "app", "--out", "out", "--lossy", "--main-budget", "0", "--quiet"]);
    assert!(vpt.current_dir(&home).env("VPT_CACHE_DIR", "cache").status().unwrap().success());
    for (name, paint) in PICTURES {
        let score = score(&painted(paint), &decoded(&fs::read(home.path().join(format!("out/{name}.png"))).unwrap()));
        assert!((70.0..95.0).contains(&score), "{name} scores {score}");
    }
}

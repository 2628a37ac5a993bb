//! The calls into MozJPEG. On an error it ends the process, which is a child that has no other work.

use std::ffi::{c_int, c_ulong};
use std::{mem, ptr, slice};

use mozjpeg_sys::*;

use super::Segment;

unsafe extern "C" {
    fn free(memory: *mut u8);
}

pub struct Decoded {
    pub width: usize,
    pub height: usize,
    pub rgb: Vec<u8>,
}

#[derive(Clone, Copy)]
pub struct Encoding {
    pub quality: u8,
    pub is_grey: bool,
    /// Whether colour has as many samples as brightness, and not a quarter.
    pub has_full_colour: bool,
}

/// The library keeps pointers to both structures, so they are boxed.
struct Source<'a> {
    state: Box<jpeg_decompress_struct>,
    errors: Box<jpeg_error_mgr>,
    _bytes: &'a [u8],
}

impl<'a> Source<'a> {
    fn open(bytes: &'a [u8]) -> Self {
        // SAFETY: zeroes are valid for both structures, and the boxes and `bytes` live until `drop`.
        unsafe {
            let mut source = Self { state: Box::new(mem::zeroed()), errors: Box::new(mem::zeroed()), _bytes: bytes };
            source.state.common.err = jpeg_std_error(&mut source.errors);
            jpeg_create_decompress(&mut *source.state);
            jpeg_mem_src(&mut source.state, bytes.as_ptr(), bytes.len() as c_ulong);
            jpeg_read_header(&mut source.state, 1);
            source
        }
    }
}

impl Drop for Source<'_> {
    fn drop(&mut self) {
        // SAFETY: `open` has created it.
        unsafe { jpeg_destroy_decompress(&mut self.state) }
    }
}

/// Returns what `write` has the library write.
fn compress(write: impl FnOnce(&mut jpeg_compress_struct)) -> Vec<u8> {
    // SAFETY: all that the library points to is a local that outlives `state`'s use. It allocates `size` bytes at `buffer`.
    unsafe {
        let (mut state, mut errors): (jpeg_compress_struct, jpeg_error_mgr) = mem::zeroed();
        let (mut buffer, mut size) = (ptr::null_mut(), 0);
        state.common.err = jpeg_std_error(&mut errors);
        jpeg_create_compress(&mut state);
        jpeg_mem_dest(&mut state, &raw mut buffer, &raw mut size);
        write(&mut state);
        jpeg_finish_compress(&mut state);
        let bytes = slice::from_raw_parts(buffer, size as usize).to_vec();
        jpeg_destroy_compress(&mut state);
        free(buffer);
        bytes
    }
}

/// `None` if the library had to guess, as it does at a file that is cut short, or if the file is not in YCbCr or grey.
pub fn decode(bytes: &[u8]) -> Option<Decoded> {
    let mut source = Source::open(bytes);
    let state = &mut *source.state;
    if !matches!(state.jpeg_color_space, JCS_YCbCr | JCS_GRAYSCALE) {
        return None;
    }
    let (width, height) = (state.image_width as usize, state.image_height as usize);
    let mut rgb = vec![0; 3 * width * height];
    state.out_color_space = JCS_RGB;
    // SAFETY: the header has been read, and each row has three bytes for each pixel.
    unsafe {
        jpeg_start_decompress(state);
        for row in rgb.chunks_mut(3 * width) {
            jpeg_read_scanlines(state, &mut row.as_mut_ptr(), 1);
        }
        jpeg_finish_decompress(state);
    }
    (source.errors.num_warnings == 0).then_some(Decoded { width, height, rgb })
}

/// The same coefficients with the best Huffman tables, and with no other segments than `looks`.
pub fn repack(bytes: &[u8], is_progressive: bool, looks: &[Segment]) -> Vec<u8> {
    let mut source = Source::open(bytes);
    // SAFETY: `source` owns the coefficients, and outlives the compression.
    compress(|state| unsafe {
        let coefficients = jpeg_read_coefficients(&mut source.state);
        if !is_progressive {
            jpeg_c_set_int_param(state, JINT_COMPRESS_PROFILE, JCP_FASTEST as c_int);
        }
        jpeg_copy_critical_parameters(&source.state, state);
        state.optimize_coding = 1;
        jpeg_write_coefficients(state, coefficients);
        write_segments(state, looks);
    })
}

/// A baseline file.
pub fn encode(Decoded { width, height, rgb }: &Decoded, encoding: Encoding, looks: &[Segment]) -> Vec<u8> {
    // SAFETY: the defaults allocate `comp_info`, and each row has three bytes for each pixel.
    compress(|state| unsafe {
        (state.image_width, state.image_height) = (*width as u32, *height as u32);
        (state.input_components, state.in_color_space) = (3, JCS_RGB);
        jpeg_set_defaults(state);
        jpeg_set_colorspace(state, if encoding.is_grey { JCS_GRAYSCALE } else { JCS_YCbCr });
        jpeg_set_quality(state, encoding.quality.into(), 1);
        jpeg_c_set_bool_param(state, JBOOLEAN_OPTIMIZE_SCANS, 0);
        (state.scan_info, state.num_scans) = (ptr::null(), 0);
        if encoding.has_full_colour {
            ((*state.comp_info).h_samp_factor, (*state.comp_info).v_samp_factor) = (1, 1);
        }
        jpeg_start_compress(state, 1);
        write_segments(state, looks);
        for row in rgb.chunks(3 * width) {
            jpeg_write_scanlines(state, &row.as_ptr(), 1);
        }
    })
}

/// The compression must have been started.
unsafe fn write_segments(state: &mut jpeg_compress_struct, segments: &[Segment]) {
    for Segment { marker, data } in segments {
        // SAFETY: the length is that of `data`.
        unsafe { jpeg_write_marker(state, (*marker).into(), data.as_ptr(), data.len() as u32) }
    }
}

//! Turns the bytes that nokhwa hands over into a picture.

use anyhow::{Context, Result, bail};
use nokhwa::utils::FrameFormat;
use opencv::core::{Mat, Vec2b, Vec3b};
use opencv::imgproc;

use crate::vision::{Image, Picture, jpeg};

pub const DECODABLE: [FrameFormat; 5] =
    [FrameFormat::MJPEG, FrameFormat::YUYV, FrameFormat::NV12, FrameFormat::RAWRGB, FrameFormat::RAWBGR];

/// Not nokhwa's decoder, which panics on corrupt MJPEG. Drivers may hand over more bytes than the frame has.
pub fn decode(bytes: &[u8], format: FrameFormat, width: u32, height: u32) -> Result<Image> {
    let (columns, rows) = (width as i32, height as i32);
    let used = |halves: usize| bytes.get(..width as usize * height as usize * halves / 2).context("a short frame");
    let (raw, conversion) = match format {
        FrameFormat::MJPEG => return jpeg::image(bytes.into()).ok().context("a corrupt frame"),
        FrameFormat::RAWBGR => {
            return Ok(Picture { width: width as usize, height: height as usize, bgr: used(6)?.into() }.into());
        }
        FrameFormat::RAWRGB => {
            (Mat::new_rows_cols_with_bytes::<Vec3b>(rows, columns, used(6)?)?, imgproc::COLOR_RGB2BGR)
        }
        FrameFormat::YUYV => {
            (Mat::new_rows_cols_with_bytes::<Vec2b>(rows, columns, used(4)?)?, imgproc::COLOR_YUV2BGR_YUY2)
        }
        FrameFormat::NV12 => {
            (Mat::new_rows_cols_with_data(rows * 3 / 2, columns, used(3)?)?, imgproc::COLOR_YUV2BGR_NV12)
        }
        FrameFormat::GRAY => bail!("a grey frame"),
    };
    let mut bgr = Mat::default();
    imgproc::cvt_color_def(&raw, &mut bgr, conversion)?;
    Ok(Picture::from_mat(&bgr)?.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_format_decodes_red_even_from_a_padded_buffer() {
        let red = Picture { width: 16, height: 16, bgr: [0, 0, 255].repeat(256) };
        for (format, mut bytes) in [
            (FrameFormat::MJPEG, red.jpeg(70).unwrap()),
            (FrameFormat::YUYV, [81, 90, 81, 240].repeat(128)),
            (FrameFormat::NV12, [[81].repeat(256), [90, 240].repeat(64)].concat()),
            (FrameFormat::RAWRGB, [255, 0, 0].repeat(256)),
            (FrameFormat::RAWBGR, red.bgr.clone()),
        ] {
            assert!(decode(&bytes[..20], format, 16, 16).is_err(), "{format}");
            bytes.extend([0; 100]);
            let decoded = decode(&bytes, format, 16, 16).unwrap().picture().clone();
            assert_eq!(decoded.bgr.len(), red.bgr.len());
            assert!(decoded.bgr.iter().zip(&red.bgr).all(|(got, wanted)| got.abs_diff(*wanted) < 4), "{format}");
        }
    }
}

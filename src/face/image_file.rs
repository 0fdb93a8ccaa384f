//! Decoding image files within the limits, and encoding PNG.
//!
//! Pixels are decoded by `image::load_from_memory`, and only headers here. `image`'s generic readers would compile
//! every decoder again into this crate, once for each type of reader.

use std::io::{BufRead, Cursor, Seek, Write};

use image::codecs::{bmp, jpeg, tga, tiff, webp};
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, RgbaImage};

const MAX_SIDE_PX: u32 = 16_384;
/// The most that a face may take, as files or decoded.
pub(crate) const MAX_BYTES: usize = 512 << 20;

#[derive(Debug, thiserror::Error)]
pub enum PictureError {
    #[error("it is {0} × {1} pixels, past the limit of 16,384 a side")]
    TooWide(u32, u32),
    #[error("it is {0} × {1} pixels, and decodes to more than the limit of 512 MB")]
    TooLarge(u32, u32),
    #[error("it is not a PNG, JPEG or WebP image")]
    Format,
    #[error("the image is damaged: {0}")]
    Damaged(String),
    #[error("it is a KTX2 image that is damaged, or not in a Basis Universal format")]
    Ktx2,
}

impl PictureError {
    pub(crate) fn is_past_a_limit(&self) -> bool {
        matches!(self, Self::TooWide(..) | Self::TooLarge(..))
    }

    fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string())
    }
}

impl From<ImageError> for PictureError {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::Unsupported(_) => Self::Format,
            other => Self::damaged(other),
        }
    }
}

pub(crate) trait Source: BufRead + Seek {}

impl<T: BufRead + Seek> Source for T {}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Format {
    Png,
    Jpeg,
    WebP,
    Bmp,
    Tiff,
    Tga,
    Ktx2,
}

impl Format {
    /// By a file's first bytes. TGA has no mark there, so it is never the answer.
    pub fn of(start: &[u8]) -> Result<Self, PictureError> {
        match image::guess_format(start) {
            Ok(ImageFormat::Png) => Ok(Self::Png),
            Ok(ImageFormat::Jpeg) => Ok(Self::Jpeg),
            Ok(ImageFormat::WebP) => Ok(Self::WebP),
            Ok(ImageFormat::Bmp) => Ok(Self::Bmp),
            Ok(ImageFormat::Tiff) => Ok(Self::Tiff),
            _ if start.starts_with(b"\xabKTX 20") => Ok(Self::Ktx2),
            _ => Err(PictureError::Format),
        }
    }

    /// Reads the header, and refuses an image that is past a limit.
    pub fn size_px(self, source: &mut dyn Source) -> Result<[u32; 2], PictureError> {
        fn header(decoder: impl ImageDecoder) -> ([u32; 2], u64) {
            (decoder.dimensions().into(), decoder.total_bytes())
        }
        let (size_px, stored_bytes) = match self {
            Self::Png => png_header(source)?,
            Self::Jpeg => header(jpeg::JpegDecoder::new(source)?),
            Self::WebP => header(webp::WebPDecoder::new(source)?),
            Self::Bmp => header(bmp::BmpDecoder::new(source)?),
            Self::Tiff => header(tiff::TiffDecoder::new(source)?),
            Self::Tga => header(tga::TgaDecoder::new(source)?),
            Self::Ktx2 => ktx2_header(source)?,
        };
        let [width, height] = size_px;
        if width.min(height) == 0 {
            Err(PictureError::damaged("it has no pixels"))
        } else if width.max(height) > MAX_SIDE_PX {
            Err(PictureError::TooWide(width, height))
        } else if stored_bytes > MAX_BYTES as u64 || decoded_bytes(size_px) > MAX_BYTES {
            // With 16 bits to a channel, it takes more on the way than in the end.
            Err(PictureError::TooLarge(width, height))
        } else {
            Ok(size_px)
        }
    }

    pub fn decode(self, bytes: &[u8]) -> Result<RgbaImage, PictureError> {
        let size_px = self.size_px(&mut Cursor::new(bytes))?;
        match self {
            Self::Ktx2 => transcode(bytes, size_px).ok_or(PictureError::Ktx2),
            Self::Tga => {
                Ok(DynamicImage::from_decoder(tga::TgaDecoder::new(Cursor::new(bytes))?)?.into_rgba8())
            }
            _ => match image::load_from_memory(bytes) {
                Err(ImageError::Limits(_)) => Err(PictureError::TooLarge(size_px[0], size_px[1])),
                decoded => Ok(decoded?.into_rgba8()),
            },
        }
    }
}

/// As RGBA.
pub(crate) fn decoded_bytes([width, height]: [u32; 2]) -> usize {
    4 * width as usize * height as usize
}

/// Of an image in any format that its first bytes tell.
pub(crate) fn size_px(source: &mut dyn Source) -> Result<[u32; 2], PictureError> {
    Format::of(source.fill_buf().map_err(PictureError::damaged)?)?.size_px(source)
}

/// An image in any format that its first bytes tell.
pub(crate) fn decode(bytes: &[u8]) -> Result<RgbaImage, PictureError> {
    Format::of(bytes)?.decode(bytes)
}

/// `image`'s own PNG decoder makes room for a row before it gives the size.
fn png_header(source: &mut dyn Source) -> Result<([u32; 2], u64), PictureError> {
    let mut decoder = png::Decoder::new(source);
    let info = decoder.read_header_info().map_err(PictureError::damaged)?;
    let pixel_count = u64::from(info.width) * u64::from(info.height);
    Ok((info.size().into(), pixel_count.saturating_mul(info.bytes_per_pixel() as u64)))
}

/// The transcoder allocates whatever a header asks for, so that is checked first.
fn ktx2_header(source: &mut dyn Source) -> Result<([u32; 2], u64), PictureError> {
    let mut header = [0; 104];
    source.read_exact(&mut header).or(Err(PictureError::Ktx2))?;
    let word = |at: usize| u32::from_le_bytes(header.as_chunks().0[at / 4]);
    let layer_count = word(32);
    if layer_count > 1 {
        return Err(PictureError::Ktx2);
    }
    let unpacked_bytes = u64::from(word(100)) << 32 | u64::from(word(96));
    Ok(([word(20), word(24)], unpacked_bytes))
}

fn transcode(ktx2: &[u8], [width, height]: [u32; 2]) -> Option<RgbaImage> {
    let transcoder = basisu::Transcoder::new(ktx2).ok()?;
    let pixels = transcoder.transcode(0, basisu::TargetFormat::Rgba32, basisu::DecodeFlags::NONE).ok()?;
    RgbaImage::from_raw(width, height, pixels)
}

/// Quickly, rather than tightly. `image` has straight alpha, and `note` is a keyword and its text.
pub(crate) fn write_png(
    out: &mut dyn Write,
    image: &RgbaImage,
    note: Option<(String, String)>,
) -> std::io::Result<()> {
    let mut encoder = png::Encoder::new(out, image.width(), image.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_filter(png::Filter::Up);
    if let Some((keyword, text)) = note {
        encoder.add_text_chunk(keyword, text)?;
    }
    let mut writer = encoder.write_header()?;
    writer.write_image_data(image)?;
    Ok(writer.finish()?)
}

//! Decoding images within the limits, and the few things that are done to their pixels.

use std::io::{BufRead, Cursor, Seek};

use image::{ImageDecoder, ImageError, ImageFormat, ImageReader, RgbaImage};

pub(crate) const MAX_SIDE_PX: u32 = 16_384;
/// The most that a face may take, as files or decoded.
pub(crate) const MAX_BYTES: usize = 512 << 20;

#[derive(Debug, thiserror::Error)]
pub enum PictureError {
    #[error("it is {0} × {1} pixels, past the limit of 16,384 a side and 512 MB decoded")]
    TooLarge(u32, u32),
    #[error("it is not a PNG, JPEG or WebP image")]
    Format,
    #[error("the image is damaged: {0}")]
    Damaged(ImageError),
    #[error("it is a KTX2 image that is damaged, or not in a Basis Universal format")]
    Ktx2,
}

impl From<ImageError> for PictureError {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::Unsupported(_) => Self::Format,
            other => Self::Damaged(other),
        }
    }
}

/// An image whose header has been read, and is within the limits.
pub(crate) struct Picture<'a>(Box<dyn ImageDecoder + 'a>);

impl<'a> Picture<'a> {
    pub fn open(source: impl BufRead + Seek + 'a) -> Result<Self, PictureError> {
        let reader = ImageReader::new(source).with_guessed_format().map_err(ImageError::from)?;
        let picture = Self(Box::new(reader.into_decoder()?));
        decoded_bytes(picture.size_px())?;
        Ok(picture)
    }

    /// For a format such as TGA, which its first bytes do not tell.
    pub fn open_as(source: impl BufRead + Seek + 'a, format: ImageFormat) -> Result<Self, PictureError> {
        let picture = Self(Box::new(ImageReader::with_format(source, format).into_decoder()?));
        decoded_bytes(picture.size_px())?;
        Ok(picture)
    }

    pub fn size_px(&self) -> [u32; 2] {
        self.0.dimensions().into()
    }

    pub(crate) fn decoded_bytes(&self) -> usize {
        self.size_px().iter().fold(4, |bytes, &side| bytes * side as usize)
    }

    pub fn decode(self) -> Result<RgbaImage, PictureError> {
        Ok(image::DynamicImage::from_decoder(self.0)?.into_rgba8())
    }
}

/// What an image of a size takes, if that is within the limits.
fn decoded_bytes([width, height]: [u32; 2]) -> Result<usize, PictureError> {
    let is_too_large = width.max(height) > MAX_SIDE_PX || 4 * width as usize * height as usize > MAX_BYTES;
    if is_too_large {
        return Err(PictureError::TooLarge(width, height));
    }
    Ok(4 * width as usize * height as usize)
}

pub(crate) fn is_ktx2(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\xabKTX 20")
}

/// What a model's texture will take when it is decoded.
pub(crate) fn texture_bytes(bytes: &[u8]) -> Result<usize, PictureError> {
    if is_ktx2(bytes) {
        decoded_bytes(ktx2_size_px(bytes)?)
    } else {
        Ok(Picture::open(Cursor::new(bytes))?.decoded_bytes())
    }
}

/// A model's texture: any [`Picture`], or KTX2.
pub(crate) fn decode_texture(bytes: &[u8]) -> Result<RgbaImage, PictureError> {
    if !is_ktx2(bytes) {
        return Picture::open(Cursor::new(bytes))?.decode();
    }
    let [width, height] = ktx2_size_px(bytes)?;
    decoded_bytes([width, height])?;
    let transcoder = basisu::Transcoder::new(bytes).ok();
    let pixels = transcoder
        .and_then(|image| image.transcode(0, basisu::TargetFormat::Rgba32, basisu::DecodeFlags::NONE).ok());
    pixels.and_then(|pixels| RgbaImage::from_raw(width, height, pixels)).ok_or(PictureError::Ktx2)
}

/// The transcoder allocates whatever a header asks for, so that is checked first.
fn ktx2_size_px(bytes: &[u8]) -> Result<[u32; 2], PictureError> {
    let header = bytes.first_chunk::<104>().ok_or(PictureError::Ktx2)?;
    let word = |at: usize| u32::from_le_bytes(header.as_chunks().0[at / 4]);
    let layer_count = word(32);
    let unpacked_bytes = u64::from(word(100)) << 32 | u64::from(word(96));
    if layer_count > 1 || unpacked_bytes > MAX_BYTES as u64 {
        return Err(PictureError::Ktx2);
    }
    Ok([word(20), word(24)])
}

pub fn pixels(image: &RgbaImage) -> &[[u8; 4]] {
    image.as_raw().as_chunks().0
}

pub(crate) fn pixels_mut(image: &mut RgbaImage) -> &mut [[u8; 4]] {
    image.as_chunks_mut().0
}

/// The next mip level: each pixel is the mean of four.
pub(crate) fn halved(image: &RgbaImage) -> RgbaImage {
    let width = image.width() as usize;
    let height = image.height() as usize;
    let mut half = RgbaImage::new((image.width() / 2).max(1), (image.height() / 2).max(1));
    let half_width = half.width() as usize;
    for (y, row) in pixels_mut(&mut half).chunks_mut(half_width).enumerate() {
        let [upper, lower] = [2 * y, 2 * y + 1].map(|y| &pixels(image)[y.min(height - 1) * width..][..width]);
        for (x, pixel) in row.iter_mut().enumerate() {
            let left = 2 * x;
            let right = (2 * x + 1).min(width - 1);
            let sum = spread(upper[left]) + spread(upper[right]) + spread(lower[left]) + spread(lower[right]);
            let mean = (sum + spread([2; 4])) >> 2;
            *pixel = [mean as u8, (mean >> 32) as u8, (mean >> 16) as u8, (mean >> 48) as u8];
        }
    }
    half
}

/// A pixel's channels in 16 bits each, in the order red, blue, green, alpha, so that all add at once.
fn spread(pixel: [u8; 4]) -> u64 {
    let packed = u64::from(u32::from_le_bytes(pixel));
    (packed | packed << 24) & 0x00ff_00ff_00ff_00ff
}

/// Halves an image until no side is longer than `side_px`.
pub(crate) fn within(mut image: RgbaImage, side_px: u32) -> RgbaImage {
    while image.width().max(image.height()) > side_px {
        image = halved(&image);
    }
    image
}

pub(crate) fn premultiply(image: &mut RgbaImage) {
    for pixel in pixels_mut(image).iter_mut().filter(|pixel| pixel[3] < 255) {
        let [r, g, b, a] = *pixel;
        *pixel = epaint::Color32::from_rgba_unmultiplied(r, g, b, a).to_array();
    }
}

pub(crate) fn unmultiply(image: &mut RgbaImage) {
    for pixel in pixels_mut(image).iter_mut().filter(|pixel| (1..255).contains(&pixel[3])) {
        let [r, g, b, a] = *pixel;
        *pixel = epaint::Color32::from_rgba_premultiplied(r, g, b, a).to_srgba_unmultiplied();
    }
}

/// Puts an opaque colour behind a premultiplied image.
pub fn flatten(image: &mut RgbaImage, background: [u8; 3]) {
    for pixel in pixels_mut(image).iter_mut().filter(|pixel| pixel[3] < 255) {
        let showing = u16::from(255 - pixel[3]);
        let over =
            |i: usize| pixel[i].saturating_add(((u16::from(background[i]) * showing + 127) / 255) as u8);
        *pixel = [over(0), over(1), over(2), 255];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halving_averages_each_channel() {
        let image = RgbaImage::from_raw(2, 1, vec![10, 255, 0, 100, 30, 255, 8, 200]).unwrap();
        assert_eq!(pixels(&halved(&image)), [[20, 255, 4, 150]]);
    }
}

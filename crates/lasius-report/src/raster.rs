//! SVG to PNG and GIF.

use lasius_colony::{Error, Result};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{FontdbResolver, Group, Node, Options, Resolvers, Tree};

/// Hundredths of a second for each frame of an animation, and for its last.
const FRAME_DELAYS: [u16; 2] = [20, 250];

fn failed(error: impl std::fmt::Display) -> Error {
    Error::System(format!("cannot draw the figure: {error}"))
}

pub struct Painter {
    fonts: FontdbResolver,
    lacked_letters: bool,
}

/// Counts the texts that have a glyph for every letter.
fn whole_texts(group: &Group) -> usize {
    let count = |node: &Node| match node {
        Node::Group(group) => whole_texts(group),
        Node::Text(text) => {
            let mut glyphs =
                text.layouted().iter().flat_map(|span| &span.positioned_glyphs).peekable();
            usize::from(glyphs.peek().is_some() && glyphs.all(|glyph| glyph.id.0 != 0))
        }
        _ => 0,
    };
    group.children().iter().map(count).sum()
}

impl Painter {
    pub fn new() -> Self {
        Self { fonts: FontdbResolver::system(), lacked_letters: false }
    }

    fn paint(&mut self, svg: &str, scale: f32) -> Result<Pixmap> {
        let resolvers = Resolvers { font: &self.fonts, ..Resolvers::default() };
        let tree =
            Tree::from_data(svg.as_bytes(), &Options::default(), &resolvers).map_err(failed)?;
        self.lacked_letters |= whole_texts(tree.root()) + svg.matches("></text>").count()
            < svg.matches("</text>").count();
        let [width, height] =
            [tree.size().width(), tree.size().height()].map(|length| (length * scale) as u32);
        let mut pixmap = Pixmap::new(width, height).ok_or_else(|| failed("it is too large"))?;
        resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixmap.as_mut());
        Ok(pixmap)
    }

    pub fn png(&mut self, svg: &str) -> Result<Vec<u8>> {
        self.paint(svg, 1.5)?.encode_png().map_err(failed)
    }

    pub fn gif(&mut self, frames: impl ExactSizeIterator<Item = String>) -> Result<Vec<u8>> {
        let (count, mut encoder) = (frames.len(), None);
        for (index, svg) in frames.enumerate() {
            let mut pixmap = self.paint(&svg, 1.0)?;
            let (width, height) = (pixmap.width() as u16, pixmap.height() as u16);
            let encoder = match &mut encoder {
                Some(encoder) => encoder,
                None => {
                    let encoder = encoder
                        .insert(gif::Encoder::new(Vec::new(), width, height, &[]).map_err(failed)?);
                    encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;
                    encoder
                }
            };
            let mut frame = gif::Frame::from_rgba_speed(width, height, pixmap.data_mut(), 30);
            frame.delay = FRAME_DELAYS[usize::from(index + 1 == count)];
            encoder.write_frame(&frame).map_err(failed)?;
        }
        encoder.map_or(Ok(Vec::new()), |encoder| encoder.into_inner().map_err(failed))
    }

    pub fn warning(&self) -> Option<String> {
        let warning = "no installed font has all the figure's letters; install one such as Noto Sans CJK, or plot to .svg";
        self.lacked_letters.then(|| warning.into())
    }
}

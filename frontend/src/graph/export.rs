//! Saving the picture as a file.

use cutaway_core::layout::Rect;
use cutaway_core::view::graph::Dressing;
use cutaway_page::Event;
use js_sys::{Array, Promise};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, BlobPropertyBag, CanvasRenderingContext2d, HtmlCanvasElement, HtmlImageElement, Url,
};

use super::canvas::Canvas;
use crate::host;

/// The longest side, and the most pixels, of a canvas that every browser can make.
const MAX_SIDE: f64 = 16_000.0;
const MAX_PIXELS: f64 = 16e6;

#[derive(Clone, Copy)]
pub enum Format {
    Svg,
    Png,
    Dot,
}

impl Format {
    pub const ALL: [(Self, &str); 3] =
        [(Self::Svg, "Save as SVG"), (Self::Png, "Save as PNG"), (Self::Dot, "Save as DOT")];
}

pub fn save(canvas: Canvas, format: Format) {
    let Some(scene) = canvas.scene.get() else { return };
    let (marks, curves) = (canvas.marks.get(), canvas.curves.get());
    let (hot_edges, bare_loops) = (canvas.hot_edges.get(), !canvas.frames_loops.get());
    let camera = canvas.lens.camera.get();
    let name = canvas.page.peek(|state| Some(state.screen.function.as_ref()?.short_name.clone()));
    let stem: String = name.unwrap_or_default().chars().take(80).collect();
    spawn_local(async move {
        let (marks, curves, hot_edges) = (&marks[..], &curves[..], &hot_edges[..]);
        let whole = Dressing { marks, curves, hot_edges, bare_loops, crop: None, far: None };
        let (file, extension) = match format {
            Format::Svg => (blob(&scene.to_svg(whole), "image/svg+xml"), "svg"),
            Format::Dot => (blob(&scene.to_dot(), "text/vnd.graphviz"), "dot"),
            Format::Png => {
                // A picture too large to be read in one image is cut to what is on the screen.
                // So is one that is seen from afar, and it then looks as it does there.
                let far = scene.is_far(camera.scale).then_some(camera.scale);
                let is_cut = far.is_some() || density(scene.page(whole), 1.0) < 0.75;
                let dressing = Dressing { crop: is_cut.then(|| camera.window()), far, ..whole };
                let page = scene.page(dressing);
                (
                    rasterise(&scene.to_svg(dressing), page, density(page, far.unwrap_or(1.0)))
                        .await,
                    "png",
                )
            }
        };
        match file {
            Ok(file) => host::download(&format!("{stem}.{extension}"), &file),
            Err(_) => {
                canvas.page.send(Event::Failed("The browser could not make that file.".into()))
            }
        }
    });
}

/// How many pixels of an image there can be to one of the page, up to twice a scale.
fn density(page: Rect, scale: f64) -> f64 {
    let (width, height) = (f64::from(page.width), f64::from(page.height));
    (MAX_SIDE / width.max(height)).min((MAX_PIXELS / (width * height)).sqrt()).min(2.0 * scale)
}

fn blob(text: &str, media_type: &str) -> Result<Blob, JsValue> {
    let options = BlobPropertyBag::new();
    options.set_type(media_type);
    Blob::new_with_str_sequence_and_options(&Array::of1(&text.into()), &options)
}

async fn rasterise(svg: &str, page: Rect, density: f64) -> Result<Blob, JsValue> {
    let image = HtmlImageElement::new()?;
    image.set_src(&Url::create_object_url_with_blob(&blob(svg, "image/svg+xml")?)?);
    let decoded = JsFuture::from(image.decode()).await;
    Url::revoke_object_url(&image.src())?;
    decoded?;

    let [width, height] = [page.width, page.height].map(|side| (f64::from(side) * density).ceil());
    let surface: HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
    surface.set_width(width as u32);
    surface.set_height(height as u32);
    let context: CanvasRenderingContext2d =
        surface.get_context("2d")?.ok_or(JsValue::NULL)?.unchecked_into();
    context.draw_image_with_html_image_element_and_dw_and_dh(&image, 0.0, 0.0, width, height)?;
    let encoded = Promise::new(&mut |resolve, reject| {
        if let Err(error) = surface.to_blob(&resolve) {
            let _ = reject.call1(&JsValue::NULL, &error);
        }
    });
    JsFuture::from(encoded).await?.dyn_into()
}

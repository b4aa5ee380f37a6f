//! Reads Rust with `syn`. What is inside a macro's use is not looked into.

use cutaway_core::text::Span;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Block, Expr, FnArg, Pat, Signature, Visibility};

use super::{Builder, NodeData, NodeKind};
use crate::sources::Sources;

/// A file that is no module, such as one for `include!`, has no tree. The unit must have one.
pub fn read(sources: &Sources) -> syn::Result<Builder> {
    let mut builder = Builder::default();
    for (file, source) in sources.files.iter().enumerate() {
        match syn::parse_str(&without_preamble(&source.text)) {
            Ok(tree) => {
                Reader { builder: &mut builder, file, text: &source.text }.visit_file(&tree)
            }
            Err(error) if file == 0 => return Err(error),
            Err(_) => {}
        }
    }
    Ok(builder)
}

/// The text with spaces for its byte-order mark and its `#!` line, so that offsets stay.
fn without_preamble(text: &str) -> String {
    let mut code = text.trim_start_matches('\u{feff}');
    if code.starts_with("#!/") {
        code = &code[code.find('\n').unwrap_or(code.len())..];
    }
    " ".repeat(text.len() - code.len()) + code
}

struct Reader<'a> {
    builder: &'a mut Builder,
    file: usize,
    text: &'a str,
}

/// What is written before a function's signature.
#[derive(Clone, Copy)]
struct Prefix<'a> {
    attributes: &'a [syn::Attribute],
    visibility: &'a Visibility,
}

fn span_of(syntax: &impl Spanned) -> Span {
    let range = syntax.span().byte_range();
    Span::new(range.start, range.end)
}

impl Reader<'_> {
    fn node(&self, kind: NodeKind, span: Span) -> NodeData {
        NodeData { kind, span, file: self.file, ..NodeData::default() }
    }

    fn named(&self, kind: NodeKind, span: Span, name: &impl Spanned) -> NodeData {
        let name_span = span_of(name);
        let name = name_span.of(self.text).to_owned();
        NodeData { name, name_span: Some(name_span), ..self.node(kind, span) }
    }

    fn nest(&mut self, node: NodeData, children: impl FnOnce(&mut Self)) {
        self.builder.open(node);
        children(self);
        self.builder.close();
    }

    fn function(&mut self, signature: &Signature, body: &Block, before: Prefix) {
        let span = span_of(signature).to(span_of(body));
        self.nest(self.named(NodeKind::Function, span, &signature.ident), |reader| {
            for input in &signature.inputs {
                let (node, ty) = match input {
                    FnArg::Receiver(it) => {
                        (reader.named(NodeKind::Parameter, span_of(it), &it.self_token), "")
                    }
                    FnArg::Typed(it) => (
                        reader.declared(NodeKind::Parameter, span_of(it), &it.pat),
                        span_of(&it.ty).of(reader.text),
                    ),
                };
                reader.nest(NodeData { ty: ty.into(), plain_ty: ty.into(), ..node }, |_| {});
            }
            reader.visit_block(body);
            for attribute in before.attributes {
                let node = reader.named(NodeKind::Other, span_of(attribute), &attribute.meta);
                reader.nest(NodeData { class: "Attribute".into(), ..node }, |_| {});
            }
            if !matches!(before.visibility, Visibility::Inherited) {
                let node = reader.node(NodeKind::Other, span_of(before.visibility));
                reader.nest(NodeData { class: "Visibility".into(), ..node }, |_| {});
            }
        });
    }

    fn declared(&self, kind: NodeKind, span: Span, pattern: &Pat) -> NodeData {
        match pattern {
            Pat::Ident(binding) => self.named(kind, span, &binding.ident),
            Pat::Type(typed) => self.declared(kind, span, &typed.pat),
            _ => self.named(kind, span, pattern),
        }
    }

    fn expression(&self, expression: &Expr) -> NodeData {
        let span = span_of(expression);
        let plain = |kind| self.node(kind, span);
        let called = |kind, name: &str| NodeData { name: name.into(), ..plain(kind) };
        match expression {
            // Its name is its pattern's.
            Expr::ForLoop(it) => self.declared(NodeKind::ForEach, span, &it.pat),
            Expr::While(_) => plain(NodeKind::While),
            Expr::Loop(_) => plain(NodeKind::Forever),
            Expr::If(_) => plain(NodeKind::If),
            Expr::Match(_) => plain(NodeKind::Switch),
            Expr::Break(_) => called(NodeKind::Jump, "break"),
            Expr::Continue(_) => called(NodeKind::Jump, "continue"),
            Expr::Return(_) | Expr::Try(_) => called(NodeKind::Jump, "return"),
            Expr::Path(it) => self.named(NodeKind::Name, span, it),
            Expr::Lit(it) => self.named(NodeKind::Literal, span, it),
            Expr::Field(it) => self.named(NodeKind::Member, span, &it.member),
            Expr::Index(_) => plain(NodeKind::Subscript),
            Expr::Unary(it) => self.named(NodeKind::Unary, span, &it.op),
            Expr::Reference(it) => {
                called(NodeKind::Unary, if it.mutability.is_some() { "&mut" } else { "&" })
            }
            Expr::Assign(_) => called(NodeKind::Assignment, "="),
            Expr::Binary(it) => {
                let node = self.named(NodeKind::Binary, span, &it.op);
                let compares = ["==", "!=", "<=", ">="].contains(&&*node.name);
                let assigns = node.name.ends_with('=') && !compares;
                NodeData { kind: if assigns { NodeKind::Assignment } else { node.kind }, ..node }
            }
            Expr::Range(it) => {
                NodeData { class: "Range".into(), ..self.named(NodeKind::Other, span, &it.limits) }
            }
            Expr::Call(_) | Expr::MethodCall(_) => plain(NodeKind::Call),
            Expr::Cast(_) => plain(NodeKind::Cast),
            Expr::Paren(_) | Expr::Group(_) | Expr::Block(_) | Expr::Unsafe(_) => {
                plain(NodeKind::Wrapper)
            }
            Expr::Closure(_) => NodeData { class: "Closure".into(), ..plain(NodeKind::Other) },
            _ => plain(NodeKind::Other),
        }
    }
}

impl<'ast> Visit<'ast> for Reader<'_> {
    fn visit_item_fn(&mut self, item: &'ast syn::ItemFn) {
        let prefix = Prefix { attributes: &item.attrs, visibility: &item.vis };
        self.function(&item.sig, &item.block, prefix);
    }

    fn visit_impl_item_fn(&mut self, item: &'ast syn::ImplItemFn) {
        let prefix = Prefix { attributes: &item.attrs, visibility: &item.vis };
        self.function(&item.sig, &item.block, prefix);
    }

    fn visit_trait_item_fn(&mut self, item: &'ast syn::TraitItemFn) {
        let prefix = Prefix { attributes: &item.attrs, visibility: &Visibility::Inherited };
        item.default.iter().for_each(|body| self.function(&item.sig, body, prefix));
    }

    fn visit_item_impl(&mut self, item: &'ast syn::ItemImpl) {
        let node = self.named(NodeKind::Record, span_of(item), &item.self_ty);
        self.nest(node, |reader| {
            visit::visit_item_impl(reader, item);
            if let Some((_, name, _)) = &item.trait_ {
                let node = reader.named(NodeKind::Other, span_of(name), name);
                reader.nest(NodeData { class: "Base".into(), ..node }, |_| {});
            }
        });
    }

    fn visit_block(&mut self, block: &'ast Block) {
        let node = self.node(NodeKind::Block, span_of(block));
        self.nest(node, |reader| visit::visit_block(reader, block));
    }

    fn visit_local(&mut self, local: &'ast syn::Local) {
        let node = self.declared(NodeKind::Variable, span_of(local), &local.pat);
        self.nest(node, |reader| local.init.iter().for_each(|it| reader.visit_local_init(it)));
    }

    fn visit_macro(&mut self, used: &'ast syn::Macro) {
        let node = self.named(NodeKind::Other, span_of(used), &used.path);
        self.nest(NodeData { class: "Macro".into(), ..node }, |_| {});
    }

    // Patterns, types and attributes may hold expressions, which are not parts of their statement.
    fn visit_pat(&mut self, _: &'ast Pat) {}
    fn visit_type(&mut self, _: &'ast syn::Type) {}
    fn visit_attribute(&mut self, _: &'ast syn::Attribute) {}

    fn visit_expr(&mut self, expression: &'ast Expr) {
        self.nest(self.expression(expression), |reader| match expression {
            Expr::MethodCall(call) => {
                let span = span_of(&call.receiver).to(span_of(&call.method));
                let callee = reader.named(NodeKind::Member, span, &call.method);
                reader.nest(callee, |reader| reader.visit_expr(&call.receiver));
                call.args.iter().for_each(|argument| reader.visit_expr(argument));
            }
            _ => visit::visit_expr(reader, expression),
        });
    }
}

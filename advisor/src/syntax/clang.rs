//! Reads what clang's `-ast-dump=json` prints.
//!
//! With `<vector>` alone that is 90 MB, nearly all of it about the library. So the dump is cut into
//! its top-level declarations as it comes, by their indentation, and only the user's are parsed.
//! clang names a location's file only where it differs from that of the location before, so the
//! same pass over the lines writes the file into each location.

use std::io::{self, BufRead};

use cutaway_core::text::Span;
use serde::Deserialize;
use serde_json::Value;

use super::{Builder, NodeData, NodeKind};
use crate::sources::Sources;

/// The deepest that a declaration's JSON may be indented. Each level of the tree takes 4.
const MAX_INDENTATION: usize = 8000;

#[derive(Debug, thiserror::Error)]
pub enum DumpError {
    #[error("it nests more than {} levels deep", MAX_INDENTATION / 4)]
    TooDeep,
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Dumped {
    id: String,
    kind: String,
    loc: Location,
    range: Range,
    name: String,
    member: String,
    opcode: String,
    value: Value,
    cast_kind: String,
    is_postfix: bool,
    mangled_name: String,
    storage_class: String,
    #[serde(rename = "type")]
    ty: Type,
    referenced_decl: Option<Box<Dumped>>,
    referenced_member_decl: String,
    pure: bool,
    /// Of each, only the type is given.
    bases: Vec<Dumped>,
    inner: Vec<Dumped>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Type {
    qual_type: String,
    desugared_qual_type: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Range {
    begin: Location,
    end: Location,
}

/// A token. One that a macro supplies has the macro's use as its `expansion_loc`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Location {
    offset: u32,
    tok_len: u32,
    /// Its file's place among the user's. This is not clang's field.
    users_file: Option<usize>,
    expansion_loc: Option<Box<Location>>,
}

pub fn read(dump: &mut dyn BufRead, sources: &Sources) -> Result<Builder, DumpError> {
    let (mut builder, mut line) = (Builder::default(), Vec::new());
    let (mut file, mut is_includer) = (None, false);
    // The declaration so far, unless it is known not to be the user's.
    let mut declaration: Option<Vec<u8>> = None;
    while dump.read_until(b'\n', &mut line)? > 0 {
        let words = line.trim_ascii();
        let indentation = line.len() - line.trim_ascii_start().len();
        if let Some(path) = words.strip_prefix(b"\"file\": ").filter(|_| !is_includer) {
            let path: String = serde_json::from_slice(path.strip_suffix(b",").unwrap_or(path))?;
            file = sources.file(&path);
        }
        is_includer = words.starts_with(b"\"includedFrom\"");
        match (indentation, words, &mut declaration) {
            (4, b"{", _) => declaration = Some(words.to_vec()),
            (_, _, None) => {}
            (MAX_INDENTATION.., ..) => return Err(DumpError::TooDeep),
            (4, b"}" | b"},", Some(json)) => {
                json.push(b'}');
                add(&mut builder, parse(json)?, sources);
                declaration = None;
            }
            (6, b"\"range\": {", _) if file.is_none() => declaration = None,
            (_, _, Some(json)) => {
                if let Some(file) = file.filter(|_| words.starts_with(b"\"tokLen\"")) {
                    json.extend(format!("\"usersFile\":{file},").bytes());
                }
                json.extend(words);
            }
        }
        line.clear();
    }
    Ok(builder)
}

fn parse(json: &[u8]) -> serde_json::Result<Dumped> {
    let mut reader = serde_json::Deserializer::from_slice(json);
    reader.disable_recursion_limit();
    Dumped::deserialize(&mut reader)
}

fn add(builder: &mut Builder, mut dumped: Dumped, sources: &Sources) {
    let mut children = std::mem::take(&mut dumped.inner);
    if dumped.kind == "LambdaExpr" {
        // Its class has the body too.
        children.pop();
    }
    // Documentation and attributes would stand among the parts of a declaration.
    if dumped.kind.ends_with("Decl") {
        children.sort_by_key(|child| child.kind.ends_with("Attr") || child.kind == "FullComment");
    }
    let bases = std::mem::take(&mut dumped.bases).into_iter();
    children.extend(bases.map(|base| Dumped { kind: "Base".into(), ..base }));
    builder.open(node(dumped, sources));
    children.into_iter().for_each(|child| add(builder, child, sources));
    builder.close();
}

fn node(dumped: Dumped, sources: &Sources) -> NodeData {
    let Dumped { range: Range { begin, end }, loc, ty, .. } = &dumped;
    let (kind, first, last) = (kind(&dumped), begin.in_file(), end.in_file());
    let file = first.users_file.filter(|_| first.users_file == last.users_file);
    let mut span = Span { start: first.offset, end: last.offset + last.tok_len };
    match file {
        Some(file) if end.is_in_macro() => {
            span.end += length_of_arguments(&sources.files[file].text, span.end);
        }
        Some(_) => {}
        None => span = Span::default(),
    }
    let name_token = if matches!(kind, NodeKind::Member | NodeKind::Name) { end } else { loc };
    let referenced = dumped.referenced_decl.as_deref();
    let identity = match kind {
        NodeKind::Name => referenced.map_or("", |it| &it.id),
        NodeKind::Member => &dumped.referenced_member_decl,
        _ => &dumped.id,
    };
    let name = match (&dumped.value, kind) {
        (Value::String(value), NodeKind::Literal) => value.clone(),
        (value, NodeKind::Literal) => value.to_string(),
        (_, NodeKind::Jump) => dumped.kind.trim_end_matches("Stmt").to_lowercase(),
        _ => [&*dumped.name, &dumped.member, &dumped.opcode, referenced.map_or("", |it| &it.name)]
            .concat(),
    };
    NodeData {
        kind,
        name,
        ty: ty.qual_type.clone(),
        plain_ty: ty.desugared_qual_type.as_ref().unwrap_or(&ty.qual_type).clone(),
        file: file.unwrap_or_default(),
        span,
        name_span: name_token.users_file.map(|_| Span {
            start: name_token.offset,
            end: name_token.offset + name_token.tok_len,
        }),
        starts_in_macro: begin.is_in_macro() || file.is_none(),
        ends_in_macro: end.is_in_macro() || file.is_none(),
        is_static: ["static", "extern"].contains(&&*dumped.storage_class),
        is_pure_virtual: dumped.pure,
        identity: u64::from_str_radix(identity.trim_start_matches("0x"), 16).unwrap_or(0),
        symbol: dumped.mangled_name,
        class: if dumped.is_postfix { "PostfixOperator".into() } else { dumped.kind },
        ..NodeData::default()
    }
}

impl Location {
    fn is_in_macro(&self) -> bool {
        self.expansion_loc.is_some()
    }

    fn in_file(&self) -> &Self {
        self.expansion_loc.as_deref().unwrap_or(self)
    }
}

/// clang gives only the name of a macro that is used. This is the length of the `(…)` after it.
fn length_of_arguments(text: &str, after_name: u32) -> u32 {
    let rest = text.get(after_name as usize..).unwrap_or_default();
    if !rest.trim_start().starts_with('(') {
        return 0;
    }
    let mut depth = 0;
    let closing = rest.bytes().position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        byte == b')' && depth == 0
    });
    closing.map_or(0, |at| at as u32 + 1)
}

fn kind(dumped: &Dumped) -> NodeKind {
    match &*dumped.kind {
        "" => NodeKind::Absent,
        "RecordDecl" | "CXXRecordDecl" | "ClassTemplateSpecializationDecl" => NodeKind::Record,
        "FieldDecl" => NodeKind::Field,
        "FunctionDecl" | "CXXMethodDecl" | "CXXConstructorDecl" | "CXXDestructorDecl"
        | "CXXConversionDecl" => NodeKind::Function,
        "ParmVarDecl" => NodeKind::Parameter,
        "VarDecl" => NodeKind::Variable,
        "CompoundStmt" => NodeKind::Block,
        "ForStmt" => NodeKind::For,
        "CXXForRangeStmt" => NodeKind::ForEach,
        "WhileStmt" => NodeKind::While,
        "DoStmt" => NodeKind::DoWhile,
        "IfStmt" => NodeKind::If,
        "SwitchStmt" => NodeKind::Switch,
        "BreakStmt" | "ContinueStmt" | "ReturnStmt" | "GotoStmt" | "IndirectGotoStmt" => {
            NodeKind::Jump
        }
        "AttributedStmt" => NodeKind::Attributed,
        "DeclRefExpr" => NodeKind::Name,
        "CXXThisExpr" => NodeKind::This,
        "IntegerLiteral" | "FloatingLiteral" | "CharacterLiteral" | "CXXBoolLiteralExpr" => {
            NodeKind::Literal
        }
        "MemberExpr" | "CXXDependentScopeMemberExpr" => NodeKind::Member,
        "ArraySubscriptExpr" => NodeKind::Subscript,
        "UnaryOperator" => NodeKind::Unary,
        "BinaryOperator" if dumped.opcode != "=" => NodeKind::Binary,
        "BinaryOperator" | "CompoundAssignOperator" => NodeKind::Assignment,
        "ConditionalOperator" => NodeKind::Conditional,
        "CallExpr" | "CXXMemberCallExpr" | "CXXOperatorCallExpr" => NodeKind::Call,
        "CStyleCastExpr"
        | "CXXStaticCastExpr"
        | "CXXReinterpretCastExpr"
        | "CXXConstCastExpr"
        | "CXXFunctionalCastExpr" => NodeKind::Cast,
        "ImplicitCastExpr" if dumped.cast_kind == "LValueToRValue" => NodeKind::Read,
        "ImplicitCastExpr"
        | "ParenExpr"
        | "ConstantExpr"
        | "ExprWithCleanups"
        | "MaterializeTemporaryExpr"
        | "CXXBindTemporaryExpr"
        | "SubstNonTypeTemplateParmExpr" => NodeKind::Wrapper,
        _ => NodeKind::Other,
    }
}

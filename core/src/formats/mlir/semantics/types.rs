//! MLIR's types, as the machine's.
//!
//! A memref is a descriptor: the address of its first element, then its offset, its sizes and its
//! strides, all counted in elements.

use std::rc::Rc;

use crate::formats::mlir::lexer::Cursor;
use crate::formats::mlir::syntax::{Aliases, Shaped};
use crate::program::builder::{Lowered, Unsupported};
use crate::program::{FloatFormat, Operand, Scalar, Type};

pub const INDEX: Scalar = Scalar::Integer(64);
pub const POINTER: Scalar = Scalar::Pointer(64);
/// MLIR allows wider integers, but one operation on them can take minutes.
const WIDEST: u32 = 1 << 14;
const MOST_DIMENSIONS: usize = 16;

pub enum MlirType {
    Plain(Type),
    MemRef(Rc<MemRefType>),
    /// A memref without a rank.
    Unranked,
}

/// What a memref's type says. A number that it leaves to the run is `None`.
#[derive(Clone, PartialEq, Eq)]
pub struct MemRefType {
    pub element: Type,
    pub offset: Option<i64>,
    pub sizes: Vec<Option<i64>>,
    pub strides: Vec<Option<i64>>,
    /// It has no layout of its own, so its rows follow each other.
    pub is_contiguous: bool,
}

/// A value, with what the machine's type does not say of it.
#[derive(Clone)]
pub struct Datum {
    pub operand: Operand,
    pub memref: Option<Rc<MemRefType>>,
}

impl From<Operand> for Datum {
    fn from(operand: Operand) -> Self {
        Self { operand, memref: None }
    }
}

impl Datum {
    /// What a user sees of it. Of a memref, that is where its first element is.
    pub fn shown(&self) -> Operand {
        match self.memref {
            Some(_) => Operand { at: self.operand.at, ty: POINTER.into() },
            None => self.operand.clone(),
        }
    }

    pub fn has_type_of(&self, other: &Self) -> bool {
        self.operand.ty == other.operand.ty && self.memref == other.memref
    }

    /// Another value of the same type.
    pub fn with(&self, operand: Operand) -> Self {
        Self { operand, memref: self.memref.clone() }
    }
}

impl MemRefType {
    pub fn descriptor(&self) -> Type {
        let numbers = std::iter::repeat_n(INDEX, 1 + 2 * self.sizes.len());
        Type::record(std::iter::once(POINTER).chain(numbers).map(Type::from))
    }

    /// A type of the same rank, which says nothing more.
    pub fn erased(&self) -> Self {
        let (element, unknown) = (self.element.clone(), vec![None; self.sizes.len()]);
        Self {
            element,
            offset: None,
            sizes: unknown.clone(),
            strides: unknown,
            is_contiguous: false,
        }
    }
}

impl MlirType {
    pub fn plain(self) -> Lowered<Type> {
        if let Self::Plain(ty) = self { Ok(ty) } else { Err(Unsupported::ILL_TYPED) }
    }

    pub fn memref(self) -> Lowered<Rc<MemRefType>> {
        match self {
            Self::MemRef(memref) => Ok(memref),
            Self::Unranked => Err(Unsupported("this use of a memref without a rank".into())),
            Self::Plain(_) => Err(Unsupported::ILL_TYPED),
        }
    }

    /// The type of its registers, and the rest that a [`Datum`] has.
    pub fn split(self) -> Lowered<(Type, Option<Rc<MemRefType>>)> {
        match self {
            Self::Plain(ty) => Ok((ty, None)),
            _ => self.memref().map(|memref| (memref.descriptor(), Some(memref))),
        }
    }
}

/// The type at the cursor.
pub fn read<'a>(at: Cursor<'a>, aliases: Aliases<'a>) -> Lowered<MlirType> {
    let at = aliases.follow(at);
    match at.written() {
        "(" => Ok(MlirType::Plain(POINTER.into())),
        "memref" if at.ahead().ahead().at(b'*') => Ok(MlirType::Unranked),
        "memref" => memref(at, aliases).map(|memref| MlirType::MemRef(Rc::new(memref))),
        _ => super::llvm::types::read(at, aliases).map(MlirType::Plain),
    }
}

fn unknown(mut at: Cursor<'_>) -> Unsupported {
    Unsupported(format!("the type {}", crate::text::quoted(at.skip_named())).into())
}

fn shaped<'a>(at: Cursor<'a>, kind: &str) -> Option<Shaped<'a>> {
    Shaped::read(at, kind).filter(|shaped| shaped.sizes.len() <= MOST_DIMENSIONS)
}

/// A scalar or a vector.
pub fn element<'a>(at: Cursor<'a>, aliases: Aliases<'a>) -> Lowered<Type> {
    let at = aliases.follow(at);
    let Some(vector) = shaped(at, "vector") else { return scalar(at).map(Type::from) };
    let lane = scalar(aliases.follow(vector.element))?.into();
    let wrap = |inner: Type, size: &Option<i64>| {
        Some(Type::sequence(inner, size.filter(|&it| it > 0)?.unsigned_abs()))
    };
    vector.sizes.iter().rev().try_fold(lane, wrap).ok_or_else(|| unknown(at))
}

fn scalar(at: Cursor<'_>) -> Lowered<Scalar> {
    Ok(Scalar::Float(match at.written() {
        "index" => return Ok(INDEX),
        "f16" => FloatFormat::Half,
        "bf16" => FloatFormat::Brain,
        "f32" => FloatFormat::Single,
        "f64" => FloatFormat::Double,
        "f80" => FloatFormat::Extended,
        "f128" => FloatFormat::Quad,
        word => {
            let digits = word.strip_prefix(['s', 'u']).unwrap_or(word).strip_prefix('i');
            let bits = digits.and_then(|it| it.parse().ok()).filter(|it| (1..=WIDEST).contains(it));
            return bits.map(Scalar::Integer).ok_or_else(|| unknown(at));
        }
    }))
}

fn memref<'a>(at: Cursor<'a>, aliases: Aliases<'a>) -> Lowered<MemRefType> {
    let Shaped { sizes, element: mut after } = shaped(at, "memref").ok_or_else(|| unknown(at))?;
    let element = element(after, aliases)?;
    after.skip_named();
    let mut strides = vec![Some(1_i64); sizes.len()];
    for inner in (1..sizes.len()).rev() {
        strides[inner - 1] = strides[inner].zip(sizes[inner]).and_then(|(a, b)| a.checked_mul(b));
    }
    let contiguous = MemRefType { element, offset: Some(0), sizes, strides, is_contiguous: true };
    let layout = aliases.follow(after.ahead());
    match layout.written() {
        _ if !after.at(b',') => Ok(contiguous),
        "strided" => strided(layout, contiguous).ok_or_else(|| unknown(at)),
        "affine_map" => Err(Unsupported("a memref whose layout is an `affine_map`".into())),
        // What is left is a memory space.
        _ => Ok(contiguous),
    }
}

/// Reads `strided<[8, 1], offset: ?>`.
fn strided(layout: Cursor<'_>, shape: MemRefType) -> Option<MemRefType> {
    let number =
        |at: &mut Cursor<'_>| if at.eat(b'?') { Some(None) } else { at.integer().map(Some) };
    let (mut at, mut strides) = (layout.ahead().ahead().ahead(), Vec::new());
    while !at.eat(b']') {
        strides.push(number(&mut at)?);
        at.eat(b',');
    }
    let has_offset = at.eat(b',') && at.eat_word("offset") && at.eat(b':');
    let offset = if has_offset { number(&mut at)? } else { Some(0) };
    (strides.len() == shape.sizes.len()).then_some(MemRefType {
        offset,
        strides,
        is_contiguous: false,
        ..shape
    })
}

/// The size of each dimension of a vector.
pub fn dimensions(mut ty: &Type) -> Vec<u64> {
    let mut sizes = Vec::new();
    while let Type::Sequence { element, count, .. } = ty {
        sizes.push(*count);
        ty = element;
    }
    sizes
}

/// Each scalar of a vector, in row-major order.
pub fn lanes(vector: &Operand) -> Vec<Operand> {
    vector.scalars().into_iter().map(|(at, scalar)| Operand { at, ty: scalar.into() }).collect()
}

/// Where the lane with this number is, along each dimension.
pub fn coordinates(sizes: &[u64], mut lane: u64) -> Vec<u64> {
    let mut coordinates = vec![0; sizes.len()];
    for (coordinate, size) in coordinates.iter_mut().zip(sizes).rev() {
        (*coordinate, lane) = (lane % size, lane / size);
    }
    coordinates
}

/// What follows the type at the cursor.
pub fn after(mut at: Cursor<'_>) -> Cursor<'_> {
    at.skip_named();
    at
}

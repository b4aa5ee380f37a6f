//! What the inspector says of one instruction.

use spirv::Op as Opcode;

use super::{LISTED, SpirvDescriber, line, operands, table, types};
use crate::formats::TokenKind;
use crate::formats::spirv::debug::{self, Attached, Record};
use crate::formats::spirv::grammar::{OperandKind, TableId, enumerant};
use crate::formats::spirv::instruction::{Instruction, Operand};
use crate::formats::spirv::program::{Addressing, At};
use crate::prose;
use crate::view::panel::{Item, Piece, Prose, Section, code, folded};

const SPECIFICATIONS: &str = "https://registry.khronos.org/SPIR-V/specs/unified1";

/// How many words of one operand are written out.
const WORDS: usize = 4;

impl SpirvDescriber<'_> {
    /// The sections that every instruction has, inside a function or not.
    pub(super) fn instruction(self, at: At) -> Vec<Section> {
        let instruction = &self.program().instructions()[at];
        vec![
            Section::new("Type", self.result_type(instruction)),
            Section::new("Address", self.base_address(instruction).unwrap_or_default()),
            Section::new("Decorations", self.decorations(instruction)),
            Section::new("Source", self.source(at).unwrap_or_default()),
            Section::new("Words", self.words(at, instruction)),
        ]
    }

    fn result_type(self, instruction: &Instruction) -> Option<Item> {
        let id =
            if instruction.is_type() { instruction.result() } else { instruction.result_type() };
        id.map(|id| line(code(types::spell(self.module, id))))
    }

    fn base_address(self, instruction: &Instruction) -> Option<Vec<Item>> {
        let program = self.program();
        let is_pointer = |&id: &u32| program.storage_class(id).is_some();
        let is_access = instruction.is(Opcode::Load)
            || instruction.is(Opcode::Store)
            || instruction.is_atomic();
        let pointer = if is_access { instruction.input(0) } else { instruction.result() };
        let pointer = pointer.filter(is_pointer).filter(|_| !instruction.is(Opcode::Function))?;
        let base = program.base_address(pointer);
        let class = enumerant("StorageClass", program.storage_class(pointer)?);
        let remark = match program.addressing_of(base) {
            Addressing::Logical if Some(base) == instruction.result() => return None,
            Addressing::Logical | Addressing::Physical => None,
            Addressing::Variable => Some("That is a variable pointer, as a capability allows."),
            Addressing::Relaxed => Some(
                "That is neither a variable nor a parameter. Only relaxed logical addressing allows \
                 it, so legalisation has to remove it.",
            ),
            Addressing::Invalid => Some("Logical addressing does not allow such a pointer."),
        };
        let said = line(prose!["Its base address is ", self.id(base), ", in ", code(class), "."]);
        Some([said].into_iter().chain(remark.map(|remark| Item::Aside(remark.into()))).collect())
    }

    fn decorations(self, instruction: &Instruction) -> impl Iterator<Item = Item> {
        let all = instruction
            .result()
            .into_iter()
            .flat_map(move |id| self.program().decorations(id).map(move |it| (id, it)));
        all.take(4 * LISTED).map(move |(id, it)| {
            let member = it.member.map(|index| {
                self.program().name(id, Some(index)).unwrap_or(format!("member {index}")) + ": "
            });
            line(prose![member.unwrap_or_default(), self.decoration(it.at)])
        })
    }

    /// Its line of embedded source, its scope, and the calls that it was inlined through.
    fn source(self, at: At) -> Option<Vec<Item>> {
        let program = self.program();
        let attached = Attached::at(program, at)?;
        let mut items = Vec::new();
        if let Some(position) = attached.positions(program).first() {
            let sources = debug::embedded_sources(program);
            let text = sources.iter().find(|(name, _)| *name == *position.file);
            let text = text.and_then(|(_, text)| text.lines().nth(position.line as usize - 1));
            items.extend(text.map(|text| Item::Listing(text.trim().into())));
        }
        items.extend(attached.line.map(|at| Item::Aside(prose!["Under ", self.whole(at)])));
        let scope = |id| match Record::defining(program, id).filter(|it| it.name == "DebugFunction")
        {
            Some(function) => {
                prose![self.id(id), " (", function.source_name(program).unwrap_or_default(), ")"]
            }
            None => self.id(id).into(),
        };
        items.extend(attached.scope.map(|id| Item::Aside(prose!["In scope ", scope(id)])));
        let calls =
            std::iter::successors(attached.inlined_at, |&id| Record::defining(program, id)?.id(2));
        items.extend(calls.take(LISTED).map(|id| Item::Aside(prose!["Inlined at ", self.id(id)])));
        Some(items)
    }

    fn words(self, at: At, instruction: &Instruction) -> Vec<Item> {
        let (words, opcode) = (instruction.words(), instruction.opcode_number());
        let count =
            if words.len() == 1 { "1 word".into() } else { format!("{} words", words.len()) };
        let first = vec![
            hexadecimal(TokenKind::Opcode, &words[..1]),
            format!("{count}, opcode {opcode}").into(),
            code(instruction.name()).into(),
        ];
        let named = self.module.written_operands(at).zip(operands::names(instruction));
        let rows = named.map(|((operand, written), name)| {
            let colour = self.module.colour(operand);
            vec![
                hexadecimal(colour, operand.words),
                name.into(),
                self.meaning(operand, written, name),
            ]
        });
        let offset = self.program().binary().offsets().nth(at).unwrap_or_default();
        let place = format!("At word {offset}, byte {:#x}. ", offset * 4);
        let link = specification(instruction).map(Prose::from).unwrap_or_default();
        vec![table(&[], [first].into_iter().chain(rows)), Item::Aside(prose![place, link])]
    }

    /// An operand as it is written. A scope or semantics is held in a constant, and is named too.
    fn meaning(self, operand: Operand<'_>, written: &str, name: &str) -> Prose {
        if !operand.kind.is_id() || self.program().defined_at(operand.word()).is_none() {
            return code(super::shorten(written, 60)).into();
        }
        let constant =
            self.program().integer(operand.word()).filter(|_| operand.kind == OperandKind::Id);
        let named = constant.and_then(|value| match name {
            _ if name.ends_with("scope") => Some(enumerant("Scope", value as u32)),
            _ if name.starts_with("Semantics") => {
                let bits = TableId::named("MemorySemantics")?.bits(value as u32).flatten();
                let bits: Vec<_> = bits.map(|bit| bit.name).collect();
                Some(if bits.is_empty() { "Relaxed".into() } else { bits.join(", ") })
            }
            _ => None,
        });
        prose![self.id(operand.word()), named.map(|it| format!(" ({it})")).unwrap_or_default()]
    }

    /// The instructions that take its result.
    pub(super) fn uses(self, at: At) -> Vec<Item> {
        let instructions = self.program().instructions();
        let Some(id) = instructions[at].result() else { return Vec::new() };
        let takes = |&user: &At| {
            let it = &instructions[user];
            let is_remark = it.is_decoration() || it.is(Opcode::Name) || it.is(Opcode::MemberName);
            !is_remark && user != at && it.ids().any(|each| each == id)
        };
        let users = (0..instructions.len()).filter(takes);
        let items = folded(users.map(|user| [line(self.whole(user))]), LISTED);
        if items.is_empty() { vec![Item::Aside("Nothing uses it.".into())] } else { items }
    }
}

fn hexadecimal(colour: TokenKind, words: &[u32]) -> Prose {
    let shown = words.iter().take(WORDS).map(|word| Piece::Token(colour, format!("{word:08x}")));
    let more = (words.len() > WORDS).then(|| format!("+{}", words.len() - WORDS).into());
    Prose(shown.chain(more).flat_map(|piece| [" ".into(), piece]).skip(1).collect())
}

fn specification(instruction: &Instruction) -> Option<Piece> {
    let (set, name) = match instruction.extended() {
        Some((set, entry)) => (set, entry.name),
        None => ("", instruction.entry()?.name),
    };
    let (page, name) = match set {
        "GLSL.std.450" | "DebugInfo" | "OpenCL.DebugInfo.100" => {
            (format!("{SPECIFICATIONS}/{set}"), name)
        }
        "OpenCL.std" => (format!("{SPECIFICATIONS}/OpenCL.ExtendedInstructionSet.100"), name),
        "NonSemantic.Shader.DebugInfo." => {
            (format!("https://github.khronos.org/SPIRV-Registry/nonsemantic/{set}100"), name)
        }
        _ => (format!("{SPECIFICATIONS}/SPIRV"), instruction.name()),
    };
    Some(Piece::Link(format!("{page}.html#{name}"), format!("{name} in the specification")))
}

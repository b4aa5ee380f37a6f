//! Types spelled out, in a notation like WGSL's: `ptr<Uniform, struct Light { colour: vec3<float> }>`.

use spirv::Op as Opcode;

use crate::formats::spirv::SpirvModule;
use crate::formats::spirv::grammar::enumerant;
use crate::formats::spirv::ids::Id;
use crate::formats::spirv::names::{float_name, integer_name};

/// How many types one spelling mentions. The others are left as their ids.
const BUDGET: usize = 60;

/// A type, with the members of its outermost struct.
pub fn spell(module: &SpirvModule, id: Id) -> String {
    Speller { module, budget: BUDGET, opens_struct: true }.spell(id)
}

/// A type, with each struct that has a name called by that.
pub fn spell_briefly(module: &SpirvModule, id: Id) -> String {
    Speller { module, budget: BUDGET, opens_struct: false }.spell(id)
}

struct Speller<'a> {
    module: &'a SpirvModule,
    budget: usize,
    opens_struct: bool,
}

impl Speller<'_> {
    fn spell(&mut self, id: Id) -> String {
        self.known(id).unwrap_or_else(|| self.module.written(id))
    }

    fn known(&mut self, id: Id) -> Option<String> {
        self.budget = self.budget.checked_sub(1)?;
        let program = self.module.program();
        let declaration = program.definition(id).filter(|it| it.is_type())?;
        let class = |class| enumerant("StorageClass", class);
        Some(match (declaration.opcode()?, declaration.in_words()) {
            (Opcode::TypeVoid, _) => "void".into(),
            (Opcode::TypeBool, _) => "bool".into(),
            (Opcode::TypeSampler, _) => "sampler".into(),
            (Opcode::TypeInt, &[width, signed]) => integer_name(width, signed != 0),
            (Opcode::TypeFloat, &[width, ref encoding @ ..]) => float_name(width, encoding.first()),
            (Opcode::TypeVector, &[of, count]) => format!("vec{count}<{}>", self.spell(of)),
            (Opcode::TypeMatrix, &[column, count]) => {
                format!("mat{count}x{}", self.spell(column).trim_start_matches("vec"))
            }
            (Opcode::TypeArray, &[of, length]) => {
                let length =
                    program.integer(length).map_or(self.module.written(length), |n| n.to_string());
                format!("array<{}, {length}>", self.spell(of))
            }
            (Opcode::TypeRuntimeArray, &[of]) => format!("array<{}>", self.spell(of)),
            (Opcode::TypePointer, &[space, to]) => {
                format!("ptr<{}, {}>", class(space), self.spell(to))
            }
            (Opcode::TypeUntypedPointerKHR, &[space]) => format!("ptr<{}>", class(space)),
            (Opcode::TypeStruct, members) => self.structure(id, members),
            (Opcode::TypeFunction, &[result, ref parameters @ ..]) => {
                self.opens_struct = false;
                let parameters = self.list(parameters, |_| None);
                format!("fn({parameters}) -> {}", self.spell(result))
            }
            (Opcode::TypeSampledImage, &[image]) => format!("sampled_{}", self.spell(image)),
            (Opcode::TypeImage, &[of, dim, depth, arrayed, multisampled, sampled, format, ..]) => {
                let format = (format != 0).then(|| enumerant("ImageFormat", format));
                let traits = [
                    (depth == 1, "depth"),
                    (arrayed == 1, "arrayed"),
                    (multisampled == 1, "multisampled"),
                    (sampled == 2, "storage"),
                ];
                let traits = traits.iter().filter(|it| it.0).map(|it| it.1.to_owned());
                let parts = [enumerant("Dim", dim), self.spell(of)].into_iter().chain(traits);
                format!("image<{}>", parts.chain(format).collect::<Vec<_>>().join(", "))
            }
            _ => declaration.name().trim_start_matches("OpType").into(),
        })
    }

    fn structure(&mut self, id: Id, members: &[Id]) -> String {
        let program = self.module.program();
        match (program.name(id, None), std::mem::take(&mut self.opens_struct)) {
            (Some(name), false) => name,
            (name, _) => {
                let members = self.list(members, |index| program.name(id, Some(index)));
                format!("struct {}{{ {members} }}", name.map(|name| name + " ").unwrap_or_default())
            }
        }
    }

    fn list(&mut self, types: &[Id], label: impl Fn(u32) -> Option<String>) -> String {
        let mut parts = Vec::new();
        for (&id, index) in types.iter().zip(0..) {
            if self.budget == 0 {
                parts.push("…".into());
                break;
            }
            parts.push(label(index).map(|name| name + ": ").unwrap_or_default() + &self.spell(id));
        }
        parts.join(", ")
    }
}

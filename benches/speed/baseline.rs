//! The puzzle's five commands with no history, no log and no checks: what there is to beat.

use std::io::{self, Write};

use foldhash::HashMap;

/// Disjoint sets of numbers, with path halving.
struct Sets(Vec<u32>);

impl Sets {
    fn root(&mut self, mut item: usize) -> usize {
        while self.0[item] as usize != item {
            self.0[item] = self.0[self.0[item] as usize];
            item = self.0[item] as usize;
        }
        item
    }
}

/// Equal texts share a class, and replacing one everywhere joins two classes. Class 0 is empty.
struct Values<'a> {
    classes: Sets,
    texts: Vec<&'a [u8]>,
    current: HashMap<&'a [u8], u32>,
}

impl<'a> Values<'a> {
    fn class(&mut self, text: &'a [u8]) -> u32 {
        *self.current.entry(text).or_insert_with(|| {
            self.classes.0.push(self.texts.len() as u32);
            self.texts.push(text);
            self.texts.len() as u32 - 1
        })
    }
}

pub(crate) fn run(script: &[u8], side: usize) -> io::Result<()> {
    let mut groups = Sets((0..(side * side) as u32).collect());
    // Each group's members form a cycle.
    let mut next = groups.0.clone();
    let mut held = vec![0u32; side * side];
    let mut values = Values {
        classes: Sets(vec![0]),
        texts: vec![b"EMPTY"],
        current: HashMap::default(),
    };
    let number = |digits: &[u8]| {
        digits
            .iter()
            .fold(0, |number, digit| number * 10 + usize::from(digit - b'0'))
    };
    let cell = |row, col| (number(row) - 1) * side + number(col) - 1;

    let (mut out, mut words, mut start) = (Vec::new(), Vec::new(), 0);
    for (at, &byte) in script.iter().enumerate().filter(|&(_, &byte)| byte <= b' ') {
        words.push(&script[start..at]);
        start = at + 1;
        match words[..] {
            _ if byte == b' ' => continue,
            [b"PRINT", row, col] => {
                out.extend(
                    values.texts[values
                        .classes
                        .root(held[groups.root(cell(row, col))] as usize)],
                );
                out.push(b'\n');
            }
            [b"UPDATE", row, col, text] => held[groups.root(cell(row, col))] = values.class(text),
            [b"UPDATE", old, new] => {
                if let Some(old) = values.current.remove(old) {
                    values.classes.0[old as usize] = values.class(new);
                }
            }
            [b"MERGE", row1, col1, row2, col2] => {
                let (kept, joined) = (groups.root(cell(row1, col1)), groups.root(cell(row2, col2)));
                if kept != joined {
                    held[kept] = if held[kept] == 0 {
                        held[joined]
                    } else {
                        held[kept]
                    };
                    groups.0[joined] = kept as u32;
                    next.swap(kept, joined);
                }
            }
            [b"UNMERGE", row, col] => {
                let (chosen, mut member) = (cell(row, col), cell(row, col));
                let value = held[groups.root(chosen)];
                loop {
                    (groups.0[member], held[member]) =
                        (member as u32, if member == chosen { value } else { 0 });
                    member = std::mem::replace(&mut next[member], member as u32) as usize;
                    if member == chosen {
                        break;
                    }
                }
            }
            _ => unreachable!("the workloads have only these commands"),
        }
        words.clear();
    }
    io::stdout().write_all(&out)
}

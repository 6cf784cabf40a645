//! The sums over all words and all nonwords that A7 to A10 need, for several looks at once.
//!
//! Likelihoods are taken relative to that of the string shown. That factor cancels in every probability, and
//! keeps the numbers within `f32`. Strings one letter from a word have a closed form: putting the sum over
//! the alphabet in place of each letter in turn is the product rule, carried along the prefix trees.

use diana_simd::{Aligned, exp};
use pulp::{Simd, WithSimd};

use crate::letters::LOOKS;
use crate::memory::Memory;
use crate::vocabulary::Words;

/// Likelihoods are kept above this, so that the product of two is never subnormal, which would be slow.
pub(crate) const FLOOR: f32 = 1e-18;

/// Sums of likelihoods at one look.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sums {
    /// Over words, each times its prior (A9).
    pub weighted: f32,
    /// The largest term of `weighted`, if it was asked for.
    pub best: f32,
    /// Over the words that are not forgotten (the sum in A8).
    pub words: f32,
    /// Over all strings.
    pub strings: f64,
    /// Over every way to put any letter at one position of any word.
    pub rewrites: f32,
    /// The part of `rewrites` that spells such words.
    pub rewrites_to_words: f32,
}

/// Working memory for strings of one length.
pub(crate) struct Workspace {
    /// Log-likelihoods by position, letter and look. [`WordSums`] turns them into relative likelihoods.
    pub letters: Aligned,
    /// By position: the likelihood of any letter at all.
    wildcards: Aligned,
    /// By node: its likelihood, and the sum of those with one letter made a wildcard.
    nodes: Aligned,
}

impl Workspace {
    pub fn new(words: &Words, length: usize, alphabet: usize) -> Self {
        Self {
            letters: Aligned::zeros(length * alphabet * LOOKS),
            wildcards: Aligned::zeros(length * LOOKS),
            nodes: Aligned::zeros(2 * (words.nodes.len() + 1) * LOOKS),
        }
    }
}

pub(crate) struct WordSums<'a, const FIND_BEST: bool> {
    pub words: &'a Words,
    pub memory: &'a Memory,
    pub shown: &'a [usize],
    pub workspace: &'a mut Workspace,
}

impl<const FIND_BEST: bool> WithSimd for WordSums<'_, FIND_BEST> {
    type Output = [Sums; LOOKS];

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        let Self { words, memory, shown, workspace } = self;
        let letters = S::as_mut_simd_f32s(&mut workspace.letters).0;
        let wildcards = S::as_mut_simd_f32s(&mut workspace.wildcards).0;
        let nodes = S::as_mut_simd_f32s(&mut workspace.nodes).0.as_chunks_mut::<2>().0;
        let parts = LOOKS / S::F32_LANES;
        let alphabet = letters.len() / parts / shown.len();
        let (zero, floor) = (simd.splat_f32s(0.0), simd.splat_f32s(FLOOR));
        let mut sums = [Sums::default(); LOOKS];

        for (part, sums) in sums.chunks_exact_mut(S::F32_LANES).enumerate() {
            let place = |position: usize, letter: usize| (position * alphabet + letter) * parts + part;
            for (position, &own) in shown.iter().enumerate() {
                let reference = letters[place(position, own)];
                wildcards[position] = zero;
                for letter in 0..alphabet {
                    let slot = &mut letters[place(position, letter)];
                    *slot = simd.max_f32s(exp(simd, simd.sub_f32s(*slot, reference)), floor);
                    wildcards[position] = simd.add_f32s(wildcards[position], *slot);
                }
            }

            nodes[0] = [simd.splat_f32s(1.0), zero];
            for (index, node) in words.nodes.iter().enumerate() {
                let [plain, rewritten] = nodes[node.parent as usize];
                let letter = letters[place(node.position as usize, node.letter as usize)];
                let rewritten_here = simd.mul_f32s(plain, wildcards[node.position as usize]);
                nodes[index + 1] = [
                    simd.max_f32s(simd.mul_f32s(plain, letter), floor),
                    simd.mul_add_e_f32s(rewritten, letter, rewritten_here),
                ];
            }

            let totals = over_words::<S, FIND_BEST>(simd, words, memory, nodes);
            let lane = |vector: &S::f32s, lane: usize| {
                bytemuck::cast_slice::<_, f32>(std::slice::from_ref(vector))[lane]
            };
            for (look, sums) in sums.iter_mut().enumerate() {
                let [weighted, best, words, rewrites, rewrites_to_words] =
                    totals.map(|total| lane(&total, look));
                let strings = wildcards[..shown.len()].iter().map(|any| f64::from(lane(any, look))).product();
                *sums = Sums { weighted, best, words, strings, rewrites, rewrites_to_words };
            }
        }
        sums
    }
}

/// The `f32` fields of [`Sums`], in their order, from the likelihoods of the words' halves.
#[inline(always)]
fn over_words<S: Simd, const FIND_BEST: bool>(
    simd: S,
    words: &Words,
    memory: &Memory,
    nodes: &[[S::f32s; 2]],
) -> [S::f32s; 5] {
    let zeros = [simd.splat_f32s(0.0); 5];
    let (mut totals, mut start) = (zeros, 0);
    for &(first_half, length) in &words.runs {
        let run = start..start + length as usize;
        start = run.end;
        let [mut weighted, mut best, mut known, mut rewrites, mut to_words] = zeros;
        let mut plain = zeros[0];
        let remembered = memory.priors[run.clone()].iter().zip(&memory.known[run.clone()]);
        for (entry, (&prior, &is_known)) in words.entries[run].iter().zip(remembered) {
            let [likelihood, rewritten] = nodes[entry.second_half as usize];
            let term = simd.mul_f32s(simd.splat_f32s(prior), likelihood);
            weighted = simd.add_f32s(weighted, term);
            if FIND_BEST {
                best = simd.max_f32s(best, term);
            }
            plain = simd.add_f32s(plain, likelihood);
            rewrites = simd.add_f32s(rewrites, rewritten);
            let likelihood = simd.mul_f32s(simd.splat_f32s(is_known), likelihood);
            known = simd.add_f32s(known, likelihood);
            to_words = simd.mul_add_e_f32s(simd.splat_f32s(entry.rewrites), likelihood, to_words);
        }
        let [first, first_rewritten] = nodes[first_half as usize];
        totals = [
            simd.mul_add_e_f32s(first, weighted, totals[0]),
            simd.max_f32s(simd.mul_f32s(first, best), totals[1]),
            simd.mul_add_e_f32s(first, known, totals[2]),
            simd.mul_add_e_f32s(first, rewrites, simd.mul_add_e_f32s(first_rewritten, plain, totals[3])),
            simd.mul_add_e_f32s(first, to_words, totals[4]),
        ];
    }
    totals
}

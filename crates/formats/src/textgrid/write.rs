//! Praat's long text form, which every tool that reads TextGrids knows. Saved as UTF-8.

use std::fmt::{self, Display, Formatter};

use super::{TextGrid, Tier, TierKind};

/// The text of the TextGrid's file.
impl Display for TextGrid {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n")?;
        writeln!(f, "xmin = {} \nxmax = {} ", self.start, self.end)?;
        writeln!(f, "tiers? <exists> \nsize = {} \nitem []: ", self.tiers.len())?;
        (1..).zip(&self.tiers).try_for_each(|(number, tier)| write_tier(f, number, tier))
    }
}

fn write_tier(f: &mut Formatter<'_>, number: usize, tier: &Tier) -> fmt::Result {
    let (class, items, label) = match tier.kind {
        TierKind::Intervals => ("IntervalTier", "intervals", "text"),
        TierKind::Points => ("TextTier", "points", "mark"),
    };
    writeln!(f, "    item [{number}]:")?;
    writeln!(f, "        class = \"{class}\" \n        name = {} ", string(&tier.name))?;
    writeln!(f, "        xmin = {} \n        xmax = {} ", tier.start, tier.end)?;
    writeln!(f, "        {items}: size = {} ", tier.intervals.len())?;
    for (number, interval) in (1..).zip(&tier.intervals) {
        writeln!(f, "        {items} [{number}]:")?;
        match tier.kind {
            TierKind::Intervals => {
                writeln!(f, "            xmin = {} \n            xmax = {} ", interval.start, interval.end)?
            }
            TierKind::Points => writeln!(f, "            number = {} ", interval.start)?,
        }
        writeln!(f, "            {label} = {} ", string(&interval.text))?;
    }
    Ok(())
}

fn string(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\"").replace('\0', ""))
}

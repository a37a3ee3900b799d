//! Text whose cells are set apart by commas, semicolons, tabs, bars or spaces.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use csv::{ReaderBuilder, StringRecord};
use lasius_colony::{Result, ensure, invalid};

use crate::{Table, is_number};

/// In order of preference: commas and spaces also occur inside cells.
const SEPARATORS: [u8; 5] = *b"\t;,| ";
const SAMPLE_ROWS: usize = 60;

fn is_comment(line: &str) -> bool {
    ["# ", "% ", "//", "sep=", "```"].iter().any(|mark| line.starts_with(mark))
}

/// Splits up to `most` rows. Rows of more than `usual` cells may hold names with spaces.
fn split(text: &str, file: &str, separator: u8, most: usize, usual: usize) -> Result<Table> {
    let mut table = Table::new(file);
    table.separator = Some(separator);
    let mut builder = ReaderBuilder::new();
    let mut reader =
        builder.has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    let (mut record, mut line, mut counted) = (StringRecord::new(), 1, 0);
    while table.rows() < most
        && reader.read_record(&mut record).map_err(|error| invalid!("{file}: {error}"))?
    {
        // The reader's own line numbers lag after blank lines and in files with CR.
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let start = text.len() - text[start..].trim_start_matches(['\r', '\n']).len();
        let before = &text[counted..start];
        line += before.matches('\n').count().max(before.matches('\r').count());
        counted = start;
        let raw = &text[start..reader.position().byte() as usize];
        let last = record.iter().next_back().unwrap_or_default();
        let unclosed = start + raw.len() == text.len()
            && !last.contains('"')
            && raw.matches('"').count() % 2 == 1;
        let unclosed = unclosed && raw.strip_suffix(last).is_some_and(|head| head.ends_with('"'));
        ensure!(
            !unclosed || most < usize::MAX,
            "{file}, row {line}: a quotation mark is never closed; was the file cut short?"
        );
        if is_comment(raw) && (separator == b' ' || record.iter().skip(1).all(str::is_empty)) {
            continue;
        }
        if separator == b' ' {
            table.push_row(line, words(&record, usual));
        } else {
            table.push_row(line, &record);
        }
    }
    Ok(table)
}

fn words(record: &StringRecord, usual: usize) -> Vec<Cow<'_, str>> {
    let mut words: Vec<Cow<str>> =
        record.iter().filter(|word| !word.is_empty()).map(Cow::from).collect();
    let text_pair = |words: &[Cow<str>]| {
        words.windows(2).position(|pair| !pair.iter().any(|word| is_number(word)))
    };
    while let Some(first) = (usual + 1..usual.saturating_add(16))
        .contains(&words.len())
        .then(|| text_pair(&words))
        .flatten()
    {
        let second = words.remove(first + 1);
        words[first] = format!("{} {second}", words[first]).into();
    }
    words
}

/// How table-like a sample is, and its usual width.
fn likeness(sample: &Table) -> ((usize, usize), usize) {
    let mut rows_of_width = BTreeMap::<usize, usize>::new();
    let (mut numbers, mut numeric_rows) = (0, 0);
    for row in (0..sample.rows()).filter(|&row| sample.row_width(row) > 1) {
        *rows_of_width.entry(sample.row_width(row)).or_default() += 1;
        let count = sample.row(row).filter(|cell| is_number(cell)).count();
        (numbers, numeric_rows) = (numbers + count, numeric_rows + usize::from(count > 0));
    }
    let usual = rows_of_width.into_iter().max_by_key(|&(width, rows)| (rows, Reverse(width)));
    let (width, rows) = usual.unwrap_or((1, 0));
    // Decimal commas split as evenly as the true separator, but leave cells like "5;2" behind.
    let glued = |cell: &str| {
        !is_number(cell)
            && cell.split([';', '\t', '|', ' ']).all(|part| part.is_empty() || is_number(part))
    };
    let cells = (0..sample.rows()).flat_map(|row| sample.row(row));
    let clean = !cells.filter(|cell| !cell.is_empty()).any(glued);
    ((2 * rows + numeric_rows + usize::from(clean) * 3, usize::from(numbers > 0)), width)
}

pub fn parse(text: &str, file: &str) -> Result<Table> {
    // Typed with a Chinese keyboard, the separators come out full-width.
    let text: Cow<str> = match text.contains('，')
        && !text.lines().take(SAMPLE_ROWS).all(|line| line.contains([',', '\t', ';']))
    {
        true => text.replace('，', ",").into(),
        false => text.into(),
    };
    let spaced = |separator| {
        if separator == b' ' && text.contains(['\t', '\u{3000}']) {
            text.replace(['\t', '\u{3000}'], " ").into()
        } else {
            Cow::from(&*text)
        }
    };
    let mut best = ((0, 0), b',', 1);
    for separator in SEPARATORS {
        let (score, width) =
            likeness(&split(&spaced(separator), file, separator, SAMPLE_ROWS, usize::MAX - 1)?);
        if score > best.0 {
            best = (score, separator, width);
        }
    }
    split(&spaced(best.1), file, best.1, usize::MAX, best.2)
}

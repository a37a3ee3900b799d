//! MATLAB's MAT files, up to version 7.

use lasius_colony::{Result, ensure, invalid};
use matfile::{Array, MatFile, NumericData};

use crate::Table;

fn values(array: &Array) -> Vec<String> {
    macro_rules! real_parts {
        ($($kind:ident)*) => {
            match array.data() {
                $(NumericData::$kind { real, .. } => real.iter().map(ToString::to_string).collect(),)*
            }
        };
    }
    real_parts!(Int8 UInt8 Int16 UInt16 Int32 UInt32 Int64 UInt64 Single Double)
}

/// The library takes a file that stops short for one with fewer variables.
fn is_whole(bytes: &[u8]) -> bool {
    let word = |at: usize| {
        let word = bytes.get(at..at + 4)?.try_into().ok()?;
        Some(if bytes[126] == b'I' { u32::from_le_bytes(word) } else { u32::from_be_bytes(word) })
    };
    let mut end = 128;
    while let Some(size) = word(end + 4) {
        end += 8 + size as usize;
    }
    end == bytes.len()
}

/// Each matrix by name, and the vectors of each length as the named columns of one table.
pub fn variables(bytes: &[u8], file: &str) -> Result<Vec<(String, Table)>> {
    ensure!(
        !bytes.starts_with(b"MATLAB 7.3"),
        "{file} is in format 7.3; save it with save(..., '-v7')"
    );
    ensure!(is_whole(bytes), "{file} is not a whole MAT file; was it cut short?");
    let parsed = MatFile::parse(bytes)
        .map_err(|error| invalid!("{file} is not a readable MAT file: {error}"))?;
    let mut tables = Vec::new();
    let mut vectors = Vec::new();
    for array in parsed.arrays() {
        let (&[rows, columns], values) = (&array.size()[..], values(array)) else { continue };
        if rows * columns != values.len() || values.is_empty() {
            continue;
        }
        if rows.min(columns) == 1 {
            vectors.push((array.name(), values.clone()));
        }
        let mut table = Table::new(format!("{file}, variable {}", array.name()));
        // Stored column by column. Two long rows are coordinates laid on their side.
        if rows <= 2 && columns > 3 {
            values.chunks(rows).zip(1..).for_each(|(cells, line)| table.push_row(line, cells));
        } else {
            (0..rows).for_each(|row| table.push_row(row + 1, values[row..].iter().step_by(rows)));
        }
        tables.push((array.name().to_string(), table));
    }
    vectors.sort_by_key(|vector| vector.1.len());
    for alike in vectors.chunk_by(|a, b| a.1.len() == b.1.len()).filter(|alike| alike.len() > 1) {
        let names: Vec<&str> = alike.iter().map(|vector| vector.0).collect();
        let mut table = Table::new(file);
        table.push_row(0, &names);
        (0..alike[0].1.len())
            .for_each(|row| table.push_row(row + 1, alike.iter().map(|vector| &vector.1[row])));
        tables.push((names.join("+"), table));
    }
    Ok(tables)
}

//! Excel and OpenDocument workbooks.

use std::io::Cursor;

use calamine::{Data, Error, Reader, SheetType, SheetVisible, Sheets, open_workbook_auto_from_rs};

use crate::Table;

/// A small archive can unpack to far more than any real sheet.
const LARGEST_SHEET: usize = 1 << 28;

/// Gathers cells, which arrive row by row, into a table.
struct Rows {
    table: Table,
    row: u32,
    cells: Vec<String>,
}

impl Rows {
    fn put(&mut self, (row, column): (u32, u32), value: &Data) -> Result<(), Error> {
        if row != self.row {
            self.table.push_row(self.row as usize + 1, self.cells.drain(..));
            self.row = row;
        }
        if self.table.size() > LARGEST_SHEET || column >= 1 << 14 {
            return Err(Error::Msg("a sheet is over the limit of 256 MiB of cells"));
        }
        let text = match value {
            Data::Empty => return Ok(()),
            Data::DateTime(moment) if moment.is_duration() || moment.as_f64() < 1.0 => {
                let seconds = (moment.as_f64() * 86_400.0).round() as i64;
                format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
            }
            Data::DateTime(moment) => {
                let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
                let text = format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}");
                text.trim_end_matches(" 00:00:00").into()
            }
            // A fourth decimal keeps 1.234 from looking like text with a thousands mark.
            Data::Float(number) => match number.to_string() {
                text if text.find('.').is_some_and(|point| text.len() - point == 4) => text + "0",
                text => text,
            },
            other => other.to_string(),
        };
        self.cells.resize(self.cells.len().max(column as usize + 1), String::new());
        self.cells[column as usize] = text;
        Ok(())
    }
}

/// Each visible sheet by name; hidden ones too if one is `wanted`.
pub fn sheets(
    bytes: &[u8],
    file: &str,
    wanted: Option<&str>,
) -> Result<Vec<(String, Table)>, Error> {
    let mut workbook = open_workbook_auto_from_rs(Cursor::new(bytes))?;
    let mut listed = workbook.sheets_metadata().to_vec();
    listed.retain(|sheet| {
        sheet.typ == SheetType::WorkSheet
            && (sheet.visible == SheetVisible::Visible || wanted.is_some())
    });
    let mut tables = Vec::new();
    for sheet in &listed {
        let origin = if listed.len() > 1 {
            format!("{file}, sheet \"{}\"", sheet.name)
        } else {
            file.into()
        };
        let mut rows = Rows { table: Table::new(origin), row: 0, cells: Vec::new() };
        if let Sheets::Xlsx(workbook) = &mut workbook {
            // Streamed, since a range would reserve every cell up to the furthest one.
            let mut cells = workbook.worksheet_cells_reader(&sheet.name)?;
            while let Some(cell) = cells.next_cell()? {
                rows.put(cell.get_position(), &cell.get_value().clone().into())?;
            }
        } else {
            let range = workbook.worksheet_range(&sheet.name)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, value) in range.used_cells() {
                rows.put((top + row as u32, left + column as u32), value)?;
            }
        }
        rows.put((u32::MAX, 0), &Data::Empty)?;
        rows.table.from_workbook = true;
        tables.push((sheet.name.clone(), rows.table));
    }
    Ok(tables)
}

//! Writing Parquet, one row group at a time. Two threads encode the columns of a group.

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use bytes::Bytes;
use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical};
use parquet::column::writer::{ColumnCloseResult, ColumnWriter, get_column_writer};
use parquet::data_type::ByteArray;
use parquet::errors::Result;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedFileWriter, SerializedPageWriter, TrackedWrite};
use parquet::schema::types::{ColumnDescPtr, Type};

use super::records::{Records, WriteFailure};
use super::schema::{self, FieldType};
use crate::base::threads::side_by_side;

/// A row group has at most this many rows and cells, since it is held in memory.
const GROUP_ROWS: usize = 1 << 17;
const GROUP_CELLS: usize = 1 << 22;
/// How many values are converted at a time.
const BATCH: usize = 1024;
/// How many values of a group show whether they repeat.
const SAMPLE: usize = 8192;

pub(super) fn write(
    records: &Records,
    types: &[FieldType],
    out: &mut dyn Write,
) -> Result<(), WriteFailure> {
    let indices = schema::named_columns(&records.names, types)?;
    let mut fields = Vec::new();
    for &index in &indices {
        fields.push(Arc::new(field(&records.names[index], types[index])?));
    }
    let schema = Type::group_type_builder("schema").with_fields(fields);
    // The crate's writer must be able to move to another thread, which `out` cannot. So it writes
    // to a buffer, which is emptied after each group.
    let mut file = SerializedFileWriter::new(Vec::new(), schema.build()?.into(), properties(true))?;
    let descriptions = file.schema_descr().columns().to_vec();
    let height = GROUP_ROWS.min(GROUP_CELLS / records.names.len());
    records.visit_in_chunks_of(height, |chunk| {
        let next = AtomicUsize::new(0);
        let encode_some = || {
            let mut encoded = Vec::new();
            loop {
                let place = next.fetch_add(1, Ordering::Relaxed);
                let Some(&index) = indices.get(place) else {
                    return encoded;
                };
                let texts = &chunk.columns[index];
                encoded.push((place, encode(texts, &descriptions[place])));
            }
        };
        let (mut columns, others) = side_by_side(encode_some, encode_some)?;
        columns.extend(others);
        columns.sort_by_key(|&(place, _)| place);
        let mut group = file.next_row_group()?;
        for (_, column) in columns {
            let (pages, summary) = column?;
            group.append_column(&pages, summary)?;
        }
        group.close()?;
        Ok(out.write_all(&std::mem::take(file.inner_mut()))?)
    })?;
    out.write_all(&file.into_inner()?)?;
    Ok(out.flush()?)
}

fn properties(with_dictionary: bool) -> Arc<WriterProperties> {
    let builder = WriterProperties::builder().set_compression(Compression::SNAPPY);
    builder
        .set_dictionary_enabled(with_dictionary)
        .build()
        .into()
}

/// Whether values come again often enough for a dictionary to save more than it costs.
fn repeats(texts: &[&str]) -> bool {
    let sample = &texts[..texts.len().min(SAMPLE)];
    let distinct: foldhash::HashSet<&str> = sample.iter().copied().collect();
    distinct.len() <= sample.len() / 4 * 3
}

fn field(name: &str, field_type: FieldType) -> Result<Type> {
    let (physical, logical) = match field_type {
        FieldType::Whole | FieldType::LongWhole => (Physical::INT64, None),
        FieldType::Decimal => (Physical::DOUBLE, None),
        FieldType::Date => (Physical::INT32, Some(LogicalType::Date)),
        FieldType::Text | FieldType::Empty => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
    };
    Type::primitive_type_builder(name, physical)
        .with_repetition(Repetition::OPTIONAL)
        .with_logical_type(logical)
        .build()
}

/// The pages of one column of a row group. Every text must be empty or of the column's type.
fn encode(texts: &[&str], description: &ColumnDescPtr) -> Result<(Bytes, ColumnCloseResult)> {
    let mut pages = TrackedWrite::new(Vec::new());
    let page_writer = Box::new(SerializedPageWriter::new(&mut pages));
    let mut writer =
        get_column_writer(description.clone(), properties(repeats(texts)), page_writer);
    for batch in texts.chunks(BATCH) {
        // An empty cell is a null, which has level 0 and no value.
        let levels: Vec<i16> = batch.iter().map(|it| i16::from(!it.is_empty())).collect();
        let levels = Some(&levels[..]);
        match &mut writer {
            ColumnWriter::Int64ColumnWriter(writer) => {
                writer.write_batch(&converted(batch, |it| it.parse().ok()), levels, None)
            }
            ColumnWriter::DoubleColumnWriter(writer) => {
                writer.write_batch(&converted(batch, |it| it.parse().ok()), levels, None)
            }
            ColumnWriter::Int32ColumnWriter(writer) => {
                let days = |text: &str| Some(schema::date(text)?.to_epoch_days());
                writer.write_batch(&converted(batch, days), levels, None)
            }
            ColumnWriter::ByteArrayColumnWriter(writer) => {
                writer.write_batch(&byte_arrays(batch), levels, None)
            }
            _ => unreachable!("no field has another type"),
        }?;
    }
    let summary = writer.close()?;
    Ok((pages.into_inner()?.into(), summary))
}

fn converted<T>(texts: &[&str], convert: impl Fn(&str) -> Option<T>) -> Vec<T> {
    texts.iter().filter_map(|text| convert(text)).collect()
}

/// Those that are not empty. They share one allocation.
fn byte_arrays(texts: &[&str]) -> Vec<ByteArray> {
    let mut joined = Bytes::from(texts.concat());
    let filled = texts.iter().filter(|text| !text.is_empty());
    filled.map(|it| joined.split_to(it.len()).into()).collect()
}

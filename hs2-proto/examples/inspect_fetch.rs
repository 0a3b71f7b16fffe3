//! Builds a FetchResults reply and reads it back without copying a value.

use hs2_proto::generated::*;
use hs2_proto::{Limits, encode_reply, read_fetch};

fn main() -> Result<(), hs2_proto::Error> {
    let names = TStringColumn::new(vec!["Ana".into(), String::new()], vec![0b10]);
    let rows = TRowSet::new(0, vec![], vec![TColumn::StringVal(names)], None, None);
    let status = TStatus::new(TStatusCode::SUCCESS_STATUS, None, None, None);
    let wire = encode_reply::<TFetchResultsReq>(&TFetchResultsResp::new(status, false, rows), 7)?;

    let reply = read_fetch(&mut &wire[..], 7, Limits::default())?;
    for column in reply.rows.columns() {
        for cell in column.cells() {
            println!("{:?}", cell.map(String::from_utf8_lossy));
        }
    }
    Ok(())
}

//! One request, then its reply. Each step consumes the connection, and only success returns it.

use hs2_auth::{Interrupt, Timeouts, Transport};
use hs2_proto::generated::TFetchResultsReq;
use hs2_proto::{Call, FetchReply, Limits};

use crate::Error;

/// A connection with no reply outstanding.
pub(crate) struct Connection {
    transport: Transport,
    limits: Limits,
    sequence: i32,
}

/// A connection that owes one reply.
pub(crate) struct Pending(Connection);

impl Connection {
    pub(crate) fn new(transport: Transport, limits: Limits) -> Connection {
        Connection { transport, limits, sequence: 0 }
    }

    pub(crate) fn set_limits(&mut self, timeouts: Timeouts, interrupt: &Interrupt) {
        self.transport.set_limits(timeouts, interrupt);
    }

    pub(crate) fn send<C: Call>(self, request: &C) -> Result<Pending, Error> {
        let sequence = self.sequence.wrapping_add(1);
        log::trace!("sending {}", C::METHOD);
        let transport = self.transport.send(&hs2_proto::encode_call(request, sequence)?)?;
        Ok(Pending(Connection { transport, sequence, ..self }))
    }

    /// The inner error is a refusal by the server's Thrift layer, which leaves the connection whole.
    #[allow(clippy::type_complexity)]
    pub(crate) fn call<C: Call>(
        self,
        request: &C,
    ) -> Result<(Connection, Result<C::Reply, Error>), Error> {
        let Pending(mut this) = self.send(request)?;
        match hs2_proto::read_reply::<C>(&mut this.transport, this.sequence, this.limits) {
            Ok(reply) => Ok((this, Ok(reply))),
            Err(refusal @ hs2_proto::Error::Refused(_)) => Ok((this, Err(refusal.into()))),
            Err(error) => Err(error.into()),
        }
    }

    pub(crate) fn fetch(
        self,
        request: &TFetchResultsReq,
    ) -> Result<(Connection, FetchReply), Error> {
        self.send(request)?.receive_rows()
    }
}

impl Pending {
    pub(crate) fn receive_rows(self) -> Result<(Connection, FetchReply), Error> {
        let Pending(mut this) = self;
        let reply = hs2_proto::read_fetch(&mut this.transport, this.sequence, this.limits)?;
        Ok((this, reply))
    }
}

//! Deleting an object, and knowing that it has gone.

use super::Call;
use super::entry_write::Change;
use super::job::Outcome;
use super::listing::Freshness;
use super::read::{Sighting, UNTIL_VISIBLE};
use super::verify::AFTER_SILENCE;
use crate::client::Absence;
use crate::patience::Patience;
use crate::{Reply, Request};
use reqwest::StatusCode;
use std::time::Duration;
use tfsdk::value::Value;
use tfsdk::{Error, Result};

impl<P> Call<'_, P> {
    pub(crate) async fn delete(&self, object: &Value) -> Result<()> {
        let options = &self.definition.options;
        if !options.delete.forget
            && (!options.singleton || options.delete.endpoint.method.is_some())
        {
            let _writing = self.start_writing(object);
            let _turn = self.take_turn(object).await?;
            self.delete_wherever_it_is(object).await?;
        }
        self.note_released(object);
        Ok(())
    }

    async fn delete_wherever_it_is(&self, object: &Value) -> Result<()> {
        if self.elsewhere(object).is_none() {
            return self.send_deletion(object).await;
        }
        match self.locate(object, Freshness::New).await? {
            Some((address, _)) => self.send_deletion(&address).await,
            None => Ok(()),
        }
    }

    fn deletion(&self, object: &Value) -> Result<Request> {
        Ok(self
            .request(&self.definition.delete_route(), object)?
            .repeatable())
    }

    async fn send_deletion(&self, object: &Value) -> Result<()> {
        if self.definition.read.never {
            // No read can follow, so a 404 must show by itself that it is the API's.
            return self.deletion(object)?.find(self.cx).await.map(drop);
        }
        let sent = match self.is_entry() {
            true => self.write_entry(object, Change::Remove).await,
            false => self.deletion(object)?.write(self.cx).await.map(Some),
        };
        let failed = match sent {
            Ok(Some(reply)) => return self.follow_deletion(&reply, object).await,
            Ok(None) => return Ok(()),
            Err(failed) => failed,
        };
        // Only a read can tell an object that is gone from a path that is wrong.
        let says_gone = failed.reply.is_some_and(|it| self.client.says_gone(&it));
        if says_gone
            && self
                .is_gone_within(object, AFTER_SILENCE, Absence::NeedsProof)
                .await?
        {
            return Ok(());
        }
        Err(failed.error)
    }

    async fn follow_deletion(&self, reply: &Reply, object: &Value) -> Result<()> {
        let outcome = self.await_job_of(reply, object).await?;
        let is_done = matches!(outcome, Some(Outcome::Finished(..)))
            || reply.status() == StatusCode::NO_CONTENT;
        if self.definition.options.singleton {
            return Ok(());
        }
        // An object that takes time to come takes time to go.
        if self.own_status().is_some() {
            // A 200 is what a gateway answers by itself.
            let is_doubtful = reply.status() == StatusCode::OK;
            let absence = if is_doubtful {
                Absence::Likely
            } else {
                Absence::Passing
            };
            if is_doubtful
                && !self.is_entry()
                && !self.is_gone_within(object, AFTER_SILENCE, absence).await?
            {
                // An API that is at work on the first may refuse it.
                let _ = self.deletion(object)?.write(self.cx).await;
            }
            let is_gone = async || {
                Ok(self
                    .is_gone_within(object, Duration::ZERO, absence)
                    .await?
                    .then_some(()))
            };
            return self.cx.poll(is_gone).await;
        }
        let time = if reply.status() == StatusCode::ACCEPTED {
            UNTIL_VISIBLE
        } else {
            AFTER_SILENCE
        };
        let is_gone = match self.definition.options.read.from_list {
            _ if is_done => true,
            // A list that cannot prove it now never will, so to fail would keep the object in the state for good.
            true => self
                .is_gone_within(object, time, Absence::NeedsProof)
                .await
                .unwrap_or(false),
            false => self.is_gone_within(object, time, Absence::Likely).await?,
        };
        if !is_gone {
            self.cx.warn(Error::new("The API does not show that the object is gone").detail(format!(
                "It accepted the delete, so the object is out of the state. But it may exist, at {}.",
                self.definition.address(object)?
            )));
        }
        Ok(())
    }

    async fn is_gone_within(
        &self,
        object: &Value,
        time: Duration,
        absence: Absence,
    ) -> Result<bool> {
        let mut patience = Patience::of(time);
        while let Sighting::Own(_) = self.see(object, absence).await? {
            if !patience.pause(self.cx).await? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

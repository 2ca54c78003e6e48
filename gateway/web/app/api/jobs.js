// Waiting for jobs.

import { ApiError, api } from "./http.js";

/** @param {Job} job */
export const ended = (job) => ["succeeded", "failed", "cancelled"].includes(job.state);

/**
 * Resolves with a job's result, through any restart of the gateway. A cancelled job rejects with an AbortError.
 * @param {Job} job @returns {Promise<any>}
 */
export async function outcome(job) {
  while (!ended(job)) {
    try {
      job = await api.get(`/jobs/${job.id}`, { wait: "25s" });
      if (job.state === "waiting") await pause();
    } catch (error) {
      if (!(error instanceof ApiError && error.passing)) throw error;
      await pause();
    }
  }
  if (job.state === "cancelled") throw new DOMException("the job was stopped", "AbortError");
  if (job.error) throw new ApiError(200, job.error);
  return job.result;
}

/** @param {Job} job */
export const cancel = (job) => api.post(`/jobs/${job.id}/cancel`);

const pause = () => new Promise((resolve) => setTimeout(resolve, 1000));

package muster.protocol.view;

import muster.protocol.job.JobId;

/**
 * Where to find an evaluation.
 *
 * @param jobModifyIndex the index of the job's specification when the evaluation was created
 */
public record EvaluationRef(JobId job, long jobModifyIndex) {}

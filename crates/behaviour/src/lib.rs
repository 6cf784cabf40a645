//! Responses, human or simulated: de-trending, quantiles, fitting and the diffusion model.

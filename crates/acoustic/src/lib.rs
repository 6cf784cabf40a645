//! HMM/GMM acoustic models, their vectorised scoring and their files.

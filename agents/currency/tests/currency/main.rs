mod access;
mod binary;

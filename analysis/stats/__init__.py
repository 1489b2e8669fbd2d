"""The estimator and everything built on it: arrays and frames only. docs/method.md gives the
method.
"""

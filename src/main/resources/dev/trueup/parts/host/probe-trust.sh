# shellcheck shell=sh
trusted | report_lines trusted

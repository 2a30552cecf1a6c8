# shellcheck shell=bash
# The camera tests make their clips with ffmpeg, and hold cognet's pictures to those that it shows.
need_debian ffmpeg

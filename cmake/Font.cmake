# Sets A2ASCOPE_FONT to the font that is built into the program, and font_exists.

# The source archive brings one. Liberation Sans is as wide as Arial and Helvetica, so an SVG laid out with it fits
# wherever it is opened. Its second release comes first, because the first is under the GPL.
find_file(A2ASCOPE_FONT font.ttf PATHS ${prebuilt_folder} NO_DEFAULT_PATH)
find_file(A2ASCOPE_FONT NAMES LiberationSans-Regular.ttf DejaVuSans.ttf HINTS ENV CONDA_PREFIX
    PATH_SUFFIXES fonts share/fonts share/fonts/truetype share/fonts/truetype/liberation2
        share/fonts/truetype/liberation share/fonts/truetype/dejavu share/fonts/liberation share/fonts/liberation-sans
        share/fonts/dejavu share/fonts/dejavu-sans-fonts
    DOC "The TrueType font that is built into the program, for text in pictures")
if(EXISTS "${A2ASCOPE_FONT}")
    set(font_exists ON)
endif()

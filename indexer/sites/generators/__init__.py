"""Each documentation generator: how its files are recognised, what in them is noise, and what they declare.

To add one, write a module with its `Generator` (see `indexer.sites.rules`), and name that below.
"""

from indexer.sites.generators.doxygen import DOXYGEN, DOXYGEN_TABLES, GRAPHVIZ
from indexer.sites.generators.javadoc import JAVADOC
from indexer.sites.generators.sphinx import GALLERY, GALLERY_TIMES, SPHINX
from indexer.sites.generators.typedoc import TYPEDOC

# Where several claim a page by its folder, the deepest folder wins, and then the first listed.
GENERATORS = (DOXYGEN, DOXYGEN_TABLES, GRAPHVIZ, TYPEDOC, JAVADOC, GALLERY, GALLERY_TIMES, SPHINX)

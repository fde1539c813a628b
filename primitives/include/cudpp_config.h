/* Programs for CUDPP 2.x include this. It said whether that library was static; this one is not. */

#include "picture/base64.hpp"

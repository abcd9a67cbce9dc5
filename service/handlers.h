/* What each operation of the route table does. */
#pragma once

#include "service/http/front.h"
#include "service/service.h"

Application handlers_application(Service *service);

function [values, places] = grader_extremes(name, x, k, dim = grader_first_dimension(x), varargin)
  % mink and maxk. Both put NaN last.
  if nargin > 4 || ischar(dim)
    grader_unsupported('%s with options', name);
  end
  sign = merge(strcmp(name, 'maxk'), -1, 1);
  [values, places] = sort(sign * double(x), dim);
  index = repmat({':'}, 1, max(ndims(x), dim));
  index{dim} = 1:min(k, size(x, dim));
  [values, places] = deal(cast(sign * values(index{:}), class(x)), places(index{:}));
end

% Functions that Octave has too, but with which it would silently give another answer than MATLAB.

% Octave's own gives the highest index of a repeated member, and MATLAB's the lowest.
function [found, places] = ismember(A, B, varargin)
  if nargout < 2 && ~iscomplex(A) && ~iscomplex(B)
    found = builtin('ismember', A, B, varargin{:});
    return
  elseif any(strcmp(varargin, 'legacy'))
    [found, places] = builtin('ismember', A, B, varargin{:});
    return
  elseif iscomplex(A) || iscomplex(B)
    if nargin > 2
      grader_unsupported('ismember of complex rows');
    end
    % Octave's own looks for the real and the imaginary parts apart.
    [found, places] = ismember([real(A(:)), imag(A(:))], [real(B(:)), imag(B(:))], 'rows');
    [found, places] = deal(reshape(found, size(A)), reshape(places, size(A)));
    return
  end
  if any(strcmp(varargin, 'rows')) && ~iscell(B) || ischar(B) && iscell(A)
    [reversed, count] = deal(flipud(B), rows(B));
  else
    [reversed, count] = deal(reshape(B(end:-1:1), size(B)), numel(B));
  end
  [found, places] = builtin('ismember', A, reversed, varargin{:});
  places(found) = count + 1 - places(found);
end

% With 'stable', Octave's own gives the indices into B in another order than the values.
function [C, in_A, in_B] = intersect(A, B, varargin)
  if nargout < 2
    C = builtin('intersect', A, B, varargin{:});
    return
  end
  [C, in_A, in_B] = builtin('intersect', A, B, varargin{:});
  if any(strcmp(varargin, 'stable')) && ~isempty(C)
    [~, in_B] = ismember(C, B, varargin{strcmp(varargin, 'rows')});
    in_B = in_B(:);
  end
end

% Outside the samples Octave's own gives NA. MATLAB's extrapolates a spline, and otherwise gives NaN.
function found = interp1(varargin)
  at = find(cellfun('ischar', varargin), 1);
  method = lower([varargin(at), {''}]{1});
  if any(strcmp(method, {'cubic', 'v5cubic', 'makima'}))
    grader_unsupported('interp1 with ''%s''', method);
  elseif any(strcmp(method, {'spline', 'pchip'})) && at == nargin
    varargin{end + 1} = 'extrap';
  end
  found = grader_without_na(builtin('interp1', varargin{:}));
end

grader_define('interp2 interp3 interpn', 'varargout = {grader_interpolate(''NAME'', varargin{:})}');

function found = grader_interpolate(name, varargin)
  found = builtin(name, varargin{:});
  if any(strcmpi(varargin, 'spline')) && any(isna(found(:)))
    grader_unsupported('%s with ''spline'' outside the samples', name);
  end
  found = grader_without_na(found);
end

% NA is a NaN that only Octave has, and that it prints in its own way.
function x = grader_without_na(x)
  if isfloat(x)
    x(isna(x)) = NaN;
  end
end

function varargout = mode(x, varargin)
  if nargin == 1 && isfloat(x) && size_equal(x, [])
    varargout = {NaN, 0, {zeros(0, 1)}}(1:max(nargout, 1));
  else
    [varargout{1:max(nargout, 1)}] = builtin('mode', x, varargin{:});
  end
end

% Octave's own orders the rows by the values, and MATLAB's by their positions.
function P = perms(v)
  order = builtin('perms', 1:numel(v));
  P = reshape(v(order), size(order));
end
